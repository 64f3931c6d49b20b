package quern.formats;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import quern.execution.type.Binary;
import quern.execution.type.DataType;
import quern.execution.type.DecimalType;
import quern.execution.type.Field;
import quern.execution.type.Primitive;

/** Writes files for tests, and reads them for the expected values. */
public final class DuckDb implements AutoCloseable {
  private final Connection connection = DriverManager.getConnection("jdbc:duckdb:");

  public DuckDb() throws SQLException {}

  /** Writes a query's rows, with options of DuckDB's COPY. */
  public Path write(Path file, String query, String... options) throws SQLException, IOException {
    Files.createDirectories(file.getParent());
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "COPY (%s) TO '%s' (%s)"
              .formatted(
                  query,
                  file,
                  String.join(
                      ", ",
                      Stream.concat(Stream.of("FORMAT parquet"), Stream.of(options)).toList())));
    }
    return file;
  }

  /** Some columns of the rows that pass {@code condition}, as the objects that Quern uses. */
  public List<List<Object>> rows(Path file, List<Field> columns, String condition)
      throws SQLException {
    String list = columns.stream().map(DuckDb::select).collect(Collectors.joining(", "));
    try (Statement statement = connection.createStatement();
        ResultSet result =
            statement.executeQuery(
                "SELECT %s FROM '%s' WHERE %s".formatted(list, file, condition))) {
      List<List<Object>> rows = new ArrayList<>();
      while (result.next()) {
        List<Object> row = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
          row.add(
              result.getObject(i + 1) == null ? null : value(result, i + 1, columns.get(i).type()));
        }
        rows.add(row);
      }
      return rows;
    }
  }

  private static String select(Field column) {
    String name = '"' + column.name() + '"';
    DataType type = column.type();
    if (type == Primitive.DATE) {
      return name + " - DATE '1970-01-01'";
    }
    if (type == Primitive.TIMESTAMP || type == Primitive.TIMESTAMP_NTZ) {
      return "epoch_us(" + name + ")";
    }
    return type instanceof DecimalType || type == Primitive.STRING ? name + "::VARCHAR" : name;
  }

  private static Object value(ResultSet result, int index, DataType type) throws SQLException {
    if (type instanceof DecimalType) {
      return new BigDecimal(result.getString(index));
    }
    if (type.isFloating()) {
      return ((Number) result.getObject(index)).doubleValue();
    }
    if (type == Primitive.BINARY) {
      return new Binary(result.getBytes(index));
    }
    return type == Primitive.BOOLEAN || type == Primitive.STRING
        ? result.getObject(index)
        : (Object) result.getLong(index);
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
