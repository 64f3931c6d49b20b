package quern.tpch;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** A folder with one Snappy Parquet file a table, written by DuckDB. */
public record DataFolder(Path path) {
  private static final String SUFFIX = ".parquet";

  /** A column whose values are appended as one DuckDB type and stored as another. */
  public record Column(String name, String appendedAs, String storedAs) {}

  /** Supplies the rows of a table. */
  public interface Rows {
    void appendTo(DuckDBAppender table) throws SQLException;
  }

  /** Writes the file of {@code table}, unless it is there already. */
  public void write(String table, List<Column> columns, Rows rows)
      throws IOException, SQLException {
    String declared =
        columns.stream()
            .map(c -> c.name() + " " + c.appendedAs())
            .collect(Collectors.joining(", "));
    String stored =
        columns.stream()
            .map(c -> "CAST(%s AS %s) AS %s".formatted(c.name(), c.storedAs(), c.name()))
            .collect(Collectors.joining(", "));
    write(
        table,
        "SELECT " + stored + " FROM staged",
        duckDb -> {
          try (Statement statement = duckDb.createStatement()) {
            statement.execute("CREATE TABLE staged (" + declared + ")");
          }
          try (DuckDBAppender appender = duckDb.createAppender("staged")) {
            rows.appendTo(appender);
          }
        });
  }

  /**
   * Writes the result of a DuckDB query as the file of {@code table}, unless it is there already.
   */
  public void write(String table, String query) throws IOException, SQLException {
    write(table, List.of(), query);
  }

  /** Likewise, after DuckDB has run the statements of {@code setup}. */
  public void write(String table, List<String> setup, String query)
      throws IOException, SQLException {
    write(
        table,
        query,
        duckDb -> {
          for (String sql : setup) {
            try (Statement statement = duckDb.createStatement()) {
              statement.execute(sql);
            }
          }
        });
  }

  private void write(String table, String query, Staging staging) throws IOException, SQLException {
    if (Files.exists(file(table))) {
      return;
    }
    // Only a complete file gets the table's name, so that an interrupted run can be repeated.
    Path partial = Files.createDirectories(path).resolve(table + ".partial");
    try (DuckDBConnection duckDb =
            DriverManager.getConnection("jdbc:duckdb:").unwrap(DuckDBConnection.class);
        Statement statement = duckDb.createStatement()) {
      statement.execute("SET temp_directory = " + literal(path.resolve("spill")));
      staging.prepare(duckDb);
      statement.execute(
          "COPY (%s) TO %s (FORMAT parquet, COMPRESSION snappy)"
              .formatted(query, literal(partial)));
    }
    Files.move(partial, file(table));
  }

  /** The path of the file of {@code table}, as a SQL string literal. */
  public String fileLiteral(String table) {
    return literal(file(table));
  }

  /** The statements that name each file as a view in Quern or Spark. */
  public List<String> sparkViews() {
    return views(
        (table, file) ->
            "CREATE TEMPORARY VIEW %s USING parquet OPTIONS (path %s)".formatted(table, file));
  }

  /** The statements that name each file as a view in DuckDB. */
  public List<String> duckDbViews() {
    return views((table, file) -> "CREATE VIEW %s AS FROM read_parquet(%s)".formatted(table, file));
  }

  private List<String> views(BinaryOperator<String> statement) {
    try (Stream<Path> files = Files.list(path)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.endsWith(SUFFIX))
          .map(name -> name.substring(0, name.length() - SUFFIX.length()))
          .sorted()
          .map(table -> statement.apply(table, fileLiteral(table)))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Path file(String table) {
    return path.resolve(table + SUFFIX);
  }

  /** A path as a SQL string literal. */
  public static String literal(Path file) {
    return "'" + file.toAbsolutePath().toString().replace('\\', '/').replace("'", "''") + "'";
  }

  private interface Staging {
    void prepare(DuckDBConnection duckDb) throws SQLException;
  }
}
