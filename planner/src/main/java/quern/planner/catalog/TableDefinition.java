package quern.planner.catalog;

import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;
import quern.execution.source.TableSource;
import quern.execution.type.StructType;

/** What a name in FROM stands for. */
public sealed interface TableDefinition {
  /** A table that holds its rows. */
  non-sealed interface Stored extends TableDefinition {
    /** The rows as they are now. A statement asks once. */
    TableSource snapshot();
  }

  /**
   * A query, which is bound again at each use.
   *
   * @param columnNames the names that replace the query's, or none
   * @param schema the schema in which the query's unqualified names are looked up
   */
  record View(SqlNode query, List<String> columnNames, String schema) implements TableDefinition {}

  /**
   * Files, which each statement sees as they are then.
   *
   * @param format null where the path's ending tells it
   * @param schema the declared columns, or null to take them from the files
   */
  record Files(
      @Nullable String format,
      String path,
      Map<String, String> options,
      @Nullable StructType schema)
      implements TableDefinition {}
}
