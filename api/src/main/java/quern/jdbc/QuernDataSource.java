package quern.jdbc;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.UUID;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import quern.error.ErrorCode;

/**
 * Connections to one database, which stays open from the first of them until {@link #close}, even
 * while a pool holds none. With the URL {@code jdbc:quern:}, which is the default, the database is
 * private to this object.
 */
public final class QuernDataSource extends BaseWrapper implements DataSource, AutoCloseable {
  private final String privateName = UUID.randomUUID().toString();
  private String url = "jdbc:quern:";
  private @Nullable Connection keeper;
  private @Nullable PrintWriter logWriter;
  private int loginTimeout;

  /** A source of connections to a private database, unless {@link #setUrl} names another. */
  public QuernDataSource() {}

  /** A source of connections to {@code url}, which is as {@link QuernDriver} takes it. */
  public QuernDataSource(String url) {
    this.url = url;
  }

  public synchronized String getUrl() {
    return url;
  }

  /** Names the database and the settings of later connections. */
  public synchronized void setUrl(String url) throws SQLException {
    close();
    this.url = url;
  }

  @Override
  public synchronized Connection getConnection() throws SQLException {
    if (keeper == null) {
      keeper = connect();
    }
    return connect();
  }

  /** Quern has no users, so this is {@link #getConnection()}. */
  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    return getConnection();
  }

  /** Lets the database close with its last connection. */
  @Override
  public synchronized void close() throws SQLException {
    if (keeper != null) {
      keeper.close();
      keeper = null;
    }
  }

  /** Connecting waits for nothing, so the time is only remembered. */
  @Override
  public synchronized void setLoginTimeout(int seconds) throws SQLException {
    SqlErrors.checkNotNegative(seconds, "time-out");
    loginTimeout = seconds;
  }

  @Override
  public synchronized int getLoginTimeout() {
    return loginTimeout;
  }

  /** Quern logs nothing, so the writer is only remembered. */
  @Override
  public synchronized void setLogWriter(@Nullable PrintWriter writer) {
    logWriter = writer;
  }

  @Override
  public synchronized @Nullable PrintWriter getLogWriter() {
    return logWriter;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw SqlErrors.unsupported("DataSource.getParentLogger");
  }

  private Connection connect() throws SQLException {
    String shared =
        url.replaceFirst("^jdbc:quern:(mem:)?(?=\\?|$)", "jdbc:quern:mem:" + privateName);
    Connection connection = new QuernDriver().connect(shared, null);
    if (connection == null) {
      throw SqlErrors.of(ErrorCode.INVALID_ARGUMENT, "The URL must begin with jdbc:quern:");
    }
    return connection;
  }
}
