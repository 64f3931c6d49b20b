package quern;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.execution.ExecContext;
import quern.execution.rowwise.FilterOperator;
import quern.execution.source.ColumnStatistics;
import quern.execution.source.RowRange;
import quern.execution.source.ScanRequest;
import quern.execution.source.TableSource;
import quern.execution.source.TableStatistics;
import quern.execution.type.DataType;
import quern.execution.type.DecimalType;
import quern.execution.type.Field;
import quern.execution.type.Primitive;
import quern.execution.type.StructType;
import quern.execution.user.Rows;
import quern.execution.vector.Batch;
import quern.rdd.CloseableIterator;

/**
 * Reads a table of another database through one connection, and only the columns that are needed.
 */
record JdbcTable(JdbcTarget target, StructType schema) implements TableSource {
  /** Counting would read the table. Real sizes correct the plan. */
  private static final long ASSUMED_ROWS = 100_000;

  static JdbcTable open(JdbcTarget target) {
    try (Connection connection = target.connect();
        Statement statement = connection.createStatement();
        ResultSet none =
            statement.executeQuery("SELECT * FROM " + target.table() + " WHERE 1 = 0")) {
      ResultSetMetaData columns = none.getMetaData();
      List<Field> fields = new ArrayList<>();
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        fields.add(new Field(columns.getColumnLabel(i), type(columns, i)));
      }
      return new JdbcTable(target, new StructType(fields));
    } catch (SQLException e) {
      throw target.failure(e);
    }
  }

  @Override
  public String name() {
    return "JDBC " + target.table();
  }

  @Override
  public TableStatistics statistics() {
    return new TableStatistics(
        ASSUMED_ROWS, schema.childTypes().stream().map(ColumnStatistics::unknown).toList());
  }

  @Override
  public List<Split> splits(ScanRequest request, int threads) {
    return List.of(new RowRange(0, 1));
  }

  @Override
  public CloseableIterator<Batch> read(Split split, ScanRequest request, ExecContext context) {
    int[] columns = request.neededColumns();
    try {
      Connection connection = target.connect();
      context.task().onCompletion(() -> close(connection));
      List<String> names = new ArrayList<>();
      for (int column : columns) {
        names.add(JdbcTarget.quoted(schema.field(column).name(), connection));
      }
      Statement statement = connection.createStatement();
      statement.setFetchSize(target.rowsAtOnce());
      ResultSet result =
          statement.executeQuery(
              "SELECT "
                  + (names.isEmpty() ? "1" : String.join(", ", names))
                  + " FROM "
                  + target.table());
      CloseableIterator<List<?>> rows =
          CloseableIterator.generate(() -> next(result, columns), () -> {});
      return FilterOperator.scan(
          Rows.toBatches(rows, schema.childTypes(), context), request, context);
    } catch (SQLException e) {
      throw target.failure(e);
    }
  }

  private @Nullable List<?> next(ResultSet result, int[] columns) {
    try {
      if (!result.next()) {
        return null;
      }
      @Nullable Object[] row = new Object[schema.size()];
      for (int i = 0; i < columns.length; i++) {
        Field field = schema.field(columns[i]);
        Object value = value(result, i + 1, field.type());
        row[columns[i]] =
            result.wasNull() ? null : EngineValues.of(value, field.type(), field.name());
      }
      return Arrays.asList(row);
    } catch (SQLException e) {
      throw target.failure(e);
    }
  }

  private void close(Connection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      throw target.failure(e);
    }
  }

  private static @Nullable Object value(ResultSet result, int column, DataType type)
      throws SQLException {
    if (!(type instanceof Primitive primitive)) {
      return result.getBigDecimal(column);
    }
    return switch (primitive) {
      case BOOLEAN -> result.getBoolean(column);
      case INT -> result.getInt(column);
      case BIGINT -> result.getLong(column);
      case FLOAT -> result.getFloat(column);
      case DOUBLE -> result.getDouble(column);
      case BINARY -> result.getBytes(column);
      case DATE -> result.getObject(column, LocalDate.class);
      case TIMESTAMP_NTZ -> result.getObject(column, LocalDateTime.class);
      case TIMESTAMP -> result.getObject(column, OffsetDateTime.class);
      default -> result.getString(column);
    };
  }

  /** A type without a counterpart is read as its text. */
  private static DataType type(ResultSetMetaData columns, int i) throws SQLException {
    int precision = columns.getPrecision(i);
    return switch (columns.getColumnType(i)) {
      case Types.BOOLEAN, Types.BIT -> Primitive.BOOLEAN;
      case Types.TINYINT, Types.SMALLINT -> Primitive.INT;
      case Types.INTEGER -> columns.isSigned(i) ? Primitive.INT : Primitive.BIGINT;
      case Types.BIGINT -> columns.isSigned(i) ? Primitive.BIGINT : new DecimalType(20, 0);
      case Types.REAL -> Primitive.FLOAT;
      case Types.FLOAT, Types.DOUBLE -> Primitive.DOUBLE;
      case Types.DECIMAL, Types.NUMERIC ->
          precision == 0 || columns.getScale(i) < 0
              ? new DecimalType(38, 18)
              : DecimalType.bounded(precision, columns.getScale(i));
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> Primitive.BINARY;
      case Types.DATE -> Primitive.DATE;
      case Types.TIMESTAMP ->
          columns.getColumnTypeName(i).equalsIgnoreCase("timestamptz")
              ? Primitive.TIMESTAMP
              : Primitive.TIMESTAMP_NTZ;
      case Types.TIMESTAMP_WITH_TIMEZONE -> Primitive.TIMESTAMP;
      default -> Primitive.STRING;
    };
  }
}
