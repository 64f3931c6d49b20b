package quern.jdbc;

import java.sql.Array;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.execution.expr.Literal;
import quern.execution.type.ArrayType;
import quern.planner.catalog.Names;
import quern.planner.session.Command;
import quern.planner.session.JavaValues;
import quern.planner.session.Result;
import quern.planner.session.Session;
import quern.planner.session.Setting;
import quern.rdd.Cancellation;

/** A session. Each statement commits by itself, whatever the auto-commit mode says. */
final class QuernConnection extends BaseConnection {
  private final String url;
  private final Session session;
  private volatile boolean autoCommit = true;
  private volatile boolean readOnly;
  private volatile boolean wroteInTransaction;

  QuernConnection(String url, Session session) {
    this.url = url;
    this.session = session;
  }

  Session session() {
    return session;
  }

  /** Runs a statement, unless it writes and the connection is read-only. */
  Result execute(Command command, Cancellation cancellation) {
    if (command.writes() && readOnly) {
      throw new QuernException(ErrorCode.INVALID_QUERY, "The connection is read-only");
    }
    Result result = command.execute(cancellation);
    if (command.writes() && !autoCommit) {
      wroteInTransaction = true;
    }
    return result;
  }

  @Override
  public Statement createStatement() throws SQLException {
    checkOpen();
    return new QuernStatement(this);
  }

  @Override
  public Statement createStatement(int type, int concurrency) throws SQLException {
    checkCursor(type, concurrency);
    return createStatement();
  }

  @Override
  public PreparedStatement prepareStatement(String sql) throws SQLException {
    return new QuernPreparedStatement(this, SqlErrors.call(() -> session.parse(sql)));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency)
      throws SQLException {
    checkCursor(type, concurrency);
    return prepareStatement(sql);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int generatedKeys) throws SQLException {
    QuernStatement.checkNoKeys(generatedKeys);
    return prepareStatement(sql);
  }

  @Override
  public DatabaseMetaData getMetaData() throws SQLException {
    checkOpen();
    return new QuernDatabaseMetaData(this, url);
  }

  @Override
  public Array createArrayOf(String typeName, Object[] elements) throws SQLException {
    checkOpen();
    return SqlErrors.call(
        () -> {
          Literal array =
              JavaValues.cast(
                  JavaValues.toLiteral(elements),
                  new ArrayType(session.parseType(typeName)),
                  zone());
          return new QuernArray(array);
        });
  }

  ZoneId zone() {
    return session.settings().get(Setting.TIMEZONE);
  }

  @Override
  public void setAutoCommit(boolean on) throws SQLException {
    checkOpen();
    wroteInTransaction &= !on;
    autoCommit = on;
  }

  @Override
  public boolean getAutoCommit() throws SQLException {
    checkOpen();
    return autoCommit;
  }

  @Override
  public void commit() throws SQLException {
    checkOpen();
    wroteInTransaction = false;
  }

  @Override
  public void rollback() throws SQLException {
    boolean wrote = wroteInTransaction;
    commit();
    if (wrote) {
      throw SqlErrors.of(
          QuernException.unsupported("Rolling back a write")
              .withHint("Each statement has committed by itself."));
    }
  }

  @Override
  public void setReadOnly(boolean on) throws SQLException {
    checkOpen();
    readOnly = on;
  }

  @Override
  public boolean isReadOnly() throws SQLException {
    checkOpen();
    return readOnly;
  }

  @Override
  public String getSchema() throws SQLException {
    checkOpen();
    return session.catalog().currentSchema();
  }

  @Override
  public void setSchema(String schema) throws SQLException {
    SqlErrors.call(() -> session.execute("USE " + Names.quoted(schema)));
  }

  @Override
  public boolean isValid(int timeoutSeconds) throws SQLException {
    SqlErrors.checkNotNegative(timeoutSeconds, "time-out");
    return !isClosed();
  }

  @Override
  public boolean isClosed() {
    return session.isClosed();
  }

  @Override
  public void close() {
    session.close();
  }

  private void checkOpen() throws SQLException {
    SqlErrors.checkOpen(isClosed(), "connection");
  }

  private static void checkCursor(int type, int concurrency) throws SQLException {
    if (type != ResultSet.TYPE_FORWARD_ONLY || concurrency != ResultSet.CONCUR_READ_ONLY) {
      throw SqlErrors.unsupported("A result set that scrolls or updates");
    }
  }
}
