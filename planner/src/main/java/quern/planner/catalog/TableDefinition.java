package quern.planner.catalog;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;
import quern.execution.source.TableSource;
import quern.execution.type.StructType;
import quern.formats.table.TableSpec;
import quern.sql.SqlText;

/** What a name in FROM stands for. */
public sealed interface TableDefinition {
  /** A table that holds its rows. */
  non-sealed interface Stored extends TableDefinition {
    /** The rows as they are now. A statement asks once. */
    TableSource snapshot();
  }

  /** The rows that a DataFrame keeps, which the first statement to read them computes. */
  non-sealed interface Cached extends TableDefinition {}

  /**
   * A query, which is bound again at each use.
   *
   * @param columnNames the names that replace the query's, or none
   * @param schema the schema in which the query's unqualified names are looked up
   * @param text the query's, if it is known
   */
  record View(SqlNode query, List<String> columnNames, String schema, @Nullable SqlText text)
      implements TableDefinition {
    public View(SqlNode query, List<String> columnNames, String schema) {
      this(query, columnNames, schema, null);
    }
  }

  /**
   * Files, which each statement sees as they are then.
   *
   * @param format null where the path's ending tells it
   * @param schema the declared columns, or null to take them from the files
   * @param shape all that a table declares; null for files whose folders say how they are
   *     partitioned
   * @param managed whether the folder belongs to the database, and goes when the table does
   */
  record Files(
      @Nullable String format,
      List<String> paths,
      Map<String, String> options,
      @Nullable StructType schema,
      @Nullable TableShape shape,
      boolean managed)
      implements TableDefinition {
    public Files(
        @Nullable String format,
        List<String> paths,
        Map<String, String> options,
        @Nullable StructType schema) {
      this(format, paths, options, schema, null, false);
    }

    public Files(
        @Nullable String format,
        String path,
        Map<String, String> options,
        @Nullable StructType schema) {
      this(format, List.of(path), options, schema);
    }

    /** A table of one folder. */
    public static Files of(
        String format,
        String path,
        Map<String, String> options,
        TableShape shape,
        boolean managed) {
      return new Files(format, List.of(path), options, shape.schema(), shape, managed);
    }

    /** What to open, where {@code defaults} are the options that the session gives. */
    public TableSpec spec(Map<String, String> defaults) {
      Map<String, String> all = new LinkedHashMap<>(defaults);
      all.putAll(options);
      return shape == null
          ? new TableSpec(format, paths, all, schema, null, null)
          : new TableSpec(format, paths, all, schema, shape.partitionColumns(), shape.bucketing());
    }

    /** It leaves out the options, which may be secret. */
    @Override
    public String toString() {
      return paths.toString();
    }
  }
}
