package quern;

import java.io.Serializable;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import quern.error.ErrorCode;
import quern.error.QuernException;

/**
 * A table of another database.
 *
 * @param table its name, or a query in brackets with an alias
 * @param properties for the driver
 */
record JdbcTarget(
    String url, String table, int rowsAtOnce, boolean truncates, Map<String, String> properties)
    implements Serializable {
  private static final int DEFAULT_ROWS_AT_ONCE = 1_000;

  /** These tune Spark's parallel reads and writes, where Quern uses one connection. */
  private static final Set<String> IGNORED =
      Set.of("driver", "numpartitions", "partitioncolumn", "lowerbound", "upperbound");

  static Map<String, String> options(String url, String table, Properties properties) {
    Map<String, String> options = new LinkedHashMap<>();
    properties
        .stringPropertyNames()
        .forEach(name -> options.put(name, properties.getProperty(name)));
    options.put("url", url);
    options.put("dbtable", table);
    return options;
  }

  /** What Spark's options say. Any other is the driver's, whose names may tell case apart. */
  static JdbcTarget of(Map<String, String> options) {
    Map<String, String> rest = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    rest.putAll(options);
    IGNORED.forEach(rest::remove);
    String url = rest.remove("url");
    String query = rest.remove("query");
    String table = query == null ? rest.remove("dbtable") : "(" + query + ") quern_query";
    if (url == null || table == null) {
      throw new QuernException(
          ErrorCode.INVALID_ARGUMENT, "JDBC needs the options `url`, and `dbtable` or `query`");
    }
    String size =
        Stream.of(rest.remove("fetchsize"), rest.remove("batchsize"), "0")
            .filter(Objects::nonNull)
            .findFirst()
            .orElseThrow();
    Checks.require(size.matches("\\d{1,9}"), "`fetchsize` and `batchsize` must be numbers");
    boolean truncates = Boolean.parseBoolean(rest.remove("truncate"));
    return new JdbcTarget(
        url,
        table,
        Integer.parseInt(size) == 0 ? DEFAULT_ROWS_AT_ONCE : Integer.parseInt(size),
        truncates,
        Map.copyOf(rest));
  }

  Connection connect() throws SQLException {
    Properties given = new Properties();
    given.putAll(properties);
    return DriverManager.getConnection(url, given);
  }

  /** The URL may hold a password, so it stays out of the error. */
  QuernException failure(SQLException e) {
    return new QuernException(
        ErrorCode.INVALID_ARGUMENT,
        "JDBC failed on " + table + ": " + String.valueOf(e.getMessage()).replace(url, "the URL"));
  }

  static String quoted(String column, Connection connection) throws SQLException {
    String quote = connection.getMetaData().getIdentifierQuoteString().strip();
    return quote.isEmpty() ? column : quote + column.replace(quote, quote + quote) + quote;
  }

  @Override
  public String toString() {
    return table;
  }
}
