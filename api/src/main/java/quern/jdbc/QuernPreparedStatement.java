package quern.jdbc;

import java.sql.Date;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import quern.execution.expr.Literal;
import quern.execution.type.DataType;
import quern.execution.type.DecimalType;
import quern.execution.type.Primitive;
import quern.planner.session.Command;
import quern.planner.session.JavaValues;
import quern.sql.ParsedStatement;

/** A parsed statement, which is planned anew with the values of each execution. */
final class QuernPreparedStatement extends BasePreparedStatement {
  private final ParsedStatement parsed;
  private final @Nullable Literal[] values;

  QuernPreparedStatement(QuernConnection connection, ParsedStatement parsed) {
    super(connection);
    this.parsed = parsed;
    this.values = new Literal[parsed.parameters().size()];
  }

  @Override
  public boolean execute() throws SQLException {
    return run(() -> command(bound()));
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    return query(() -> command(bound()));
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    return update(() -> command(bound()));
  }

  @Override
  public int executeUpdate() throws SQLException {
    return toInt(executeLargeUpdate());
  }

  @Override
  public void addBatch() throws SQLException {
    checkOpen();
    List<Literal> row = SqlErrors.call(this::bound);
    addToBatch(() -> command(row));
  }

  @Override
  public void setObject(int number, @Nullable Object value) throws SQLException {
    set(number, () -> literal(value));
  }

  @Override
  public void setObject(int number, @Nullable Object value, int jdbcType) throws SQLException {
    DataType type = JdbcTypes.ofCode(jdbcType);
    set(
        number,
        () ->
            type == null
                ? literal(value)
                : JavaValues.cast(literal(value), type, connection.zone()));
  }

  @Override
  public void setObject(int number, @Nullable Object value, int jdbcType, int scale)
      throws SQLException {
    if (jdbcType == Types.DECIMAL || jdbcType == Types.NUMERIC) {
      set(
          number,
          () ->
              JavaValues.cast(
                  literal(value),
                  new DecimalType(DecimalType.MAX_PRECISION, scale),
                  connection.zone()));
    } else {
      setObject(number, value, jdbcType);
    }
  }

  @Override
  public void setDate(int number, @Nullable Date date, @Nullable Calendar calendar)
      throws SQLException {
    setObject(
        number,
        date == null || calendar == null
            ? date
            : LocalDate.ofInstant(
                Instant.ofEpochMilli(date.getTime()), calendar.getTimeZone().toZoneId()));
  }

  @Override
  public void clearParameters() throws SQLException {
    checkOpen();
    Arrays.fill(values, null);
  }

  /** The columns that the query would have now; a parameter without a value counts as NULL. */
  @Override
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    checkOpen();
    List<Literal> known =
        Arrays.stream(values)
            .map(value -> value == null ? Literal.nullOf(Primitive.VOID) : value)
            .toList();
    Command command = SqlErrors.call(() -> command(known));
    return command.givesRows() ? new QuernResultSetMetaData(SqlErrors.call(command::schema)) : null;
  }

  @Override
  public ParameterMetaData getParameterMetaData() throws SQLException {
    checkOpen();
    return new QuernParameterMetaData(values.length);
  }

  private void set(int number, Supplier<Literal> value) throws SQLException {
    checkOpen();
    values[SqlErrors.index(number, values.length, "parameter")] = SqlErrors.call(value);
  }

  private static Literal literal(@Nullable Object value) {
    return value instanceof QuernArray array ? array.literal() : JavaValues.toLiteral(value);
  }

  private List<Literal> bound() {
    List<Literal> bound = new ArrayList<>();
    for (Literal value : values) {
      if (value == null) {
        throw Command.unbound(parsed.parameters().get(bound.size()));
      }
      bound.add(value);
    }
    return bound;
  }

  private Command command(List<Literal> parameters) {
    return connection.session().prepare(parsed, parameters);
  }
}
