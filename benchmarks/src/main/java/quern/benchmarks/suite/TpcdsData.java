package quern.benchmarks.suite;

import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.ColumnType;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.duckdb.DuckDBAppender;
import quern.tpch.DataFolder;
import quern.tpch.DataFolder.Column;
import quern.tpch.Query;

/** Generates TPC-DS's tables. */
final class TpcdsData {
  private TpcdsData() {}

  /** Writes to {@code folder} the tables that it lacks. */
  static DataFolder generate(double scale, Path folder) throws IOException, SQLException {
    DataFolder data = new DataFolder(folder);
    for (Table table : Table.getBaseTables()) {
      if (table != Table.DBGEN_VERSION) {
        List<Column> columns =
            Stream.of(table.getColumns())
                .map(column -> new Column(column.getName(), "VARCHAR", sqlType(column.getType())))
                .toList();
        data.write(table.getName(), columns, appender -> append(table, scale, appender));
      }
    }
    return data;
  }

  /** Spark's queries know one column by another name than the generator does. */
  static Query withGeneratorsNames(Query query) {
    return new Query(
        query.name(), query.sql().replaceAll("\\bc_last_review_date\\b", "c_last_review_date_sk"));
  }

  private static void append(Table table, double scale, DuckDBAppender appender)
      throws SQLException {
    Session session = Session.getDefaultSession().withScale(scale).withTable(table);
    for (List<List<String>> rowAndChildren : Results.constructResults(table, session)) {
      appender.beginRow();
      for (String value : rowAndChildren.get(0)) {
        appender.append(value);
      }
      appender.endRow();
    }
  }

  private static String sqlType(ColumnType type) {
    return switch (type.getBase()) {
      case IDENTIFIER -> "BIGINT";
      case INTEGER -> "INTEGER";
      case DATE -> "DATE";
      case DECIMAL ->
          "DECIMAL(%d, %d)"
              .formatted(type.getPrecision().orElseThrow(), type.getScale().orElseThrow());
      case VARCHAR, CHAR, TIME -> "VARCHAR";
    };
  }
}
