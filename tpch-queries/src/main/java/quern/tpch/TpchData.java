package quern.tpch;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.duckdb.DuckDBAppender;
import quern.tpch.DataFolder.Column;

/** Generates TPC-H's eight tables. */
public final class TpchData {
  private TpchData() {}

  /** Writes to {@code folder} the tables that it lacks. Scale 1 has six million line items. */
  public static DataFolder generate(double scale, Path folder) throws IOException, SQLException {
    DataFolder data = new DataFolder(folder);
    for (TpchTable<?> table : TpchTable.getTables()) {
      write(table, scale, data);
    }
    return data;
  }

  private static <E extends TpchEntity> void write(
      TpchTable<E> table, double scale, DataFolder data) throws IOException, SQLException {
    List<TpchColumn<E>> columns = table.getColumns();
    data.write(
        table.getTableName(),
        columns.stream().map(TpchData::describe).toList(),
        appender -> {
          for (E row : table.createGenerator(scale, 1, 1)) {
            appender.beginRow();
            for (TpchColumn<E> column : columns) {
              append(appender, column, row);
            }
            appender.endRow();
          }
        });
  }

  private static Column describe(TpchColumn<?> column) {
    String name = column.getColumnName();
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> new Column(name, "BIGINT", "BIGINT");
      case INTEGER -> new Column(name, "INTEGER", "INTEGER");
      case DATE -> new Column(name, "DATE", "DATE");
      case DOUBLE -> new Column(name, "DOUBLE", "DECIMAL(15, 2)");
      case VARCHAR -> new Column(name, "VARCHAR", "VARCHAR");
    };
  }

  private static <E extends TpchEntity> void append(
      DuckDBAppender appender, TpchColumn<E> column, E row) throws SQLException {
    switch (column.getType().getBase()) {
      case IDENTIFIER -> appender.append(column.getIdentifier(row));
      case INTEGER -> appender.append(column.getInteger(row));
      case DATE -> appender.appendEpochDays(column.getDate(row));
      case DOUBLE -> appender.append(column.getDouble(row));
      case VARCHAR -> appender.append(column.getString(row));
    }
  }
}
