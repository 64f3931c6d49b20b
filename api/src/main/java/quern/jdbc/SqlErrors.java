package quern.jdbc;

import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import quern.error.ErrorCode;
import quern.error.QuernException;

/** Turns Quern's errors into JDBC's, with their SQLSTATEs. */
final class SqlErrors {
  private SqlErrors() {}

  static <T extends @Nullable Object> T call(Supplier<T> work) throws SQLException {
    try {
      return work.get();
    } catch (QuernException e) {
      throw of(e);
    }
  }

  static SQLException of(ErrorCode code, String problem) {
    return of(new QuernException(code, problem));
  }

  static SQLException of(QuernException error) {
    String message = error.getMessage();
    String state = error.code().sqlState();
    if (error.code() == ErrorCode.TIMED_OUT) {
      return new SQLTimeoutException(message, state, error);
    }
    return switch (state.substring(0, 2)) {
      case "08" -> new SQLNonTransientConnectionException(message, state, error);
      case "0A" -> new SQLFeatureNotSupportedException(message, state, error);
      case "22" -> new SQLDataException(message, state, error);
      case "23" -> new SQLIntegrityConstraintViolationException(message, state, error);
      case "42" -> new SQLSyntaxErrorException(message, state, error);
      default -> new SQLException(message, state, error);
    };
  }

  static SQLFeatureNotSupportedException unsupported(String feature) {
    return (SQLFeatureNotSupportedException) of(QuernException.unsupported(feature));
  }

  static SQLFeatureNotSupportedException noGeneratedKeys() {
    return unsupported("Returning generated keys");
  }

  static void checkForward(int fetchDirection) throws SQLException {
    if (fetchDirection != ResultSet.FETCH_FORWARD) {
      throw unsupported("Fetching backwards");
    }
  }

  static void checkNotNegative(long value, String what) throws SQLException {
    if (value < 0) {
      throw of(ErrorCode.INVALID_ARGUMENT, "The " + what + " cannot be " + value);
    }
  }

  static void checkNoTypeMap(@Nullable Map<String, Class<?>> typeMap) throws SQLException {
    if (typeMap != null && !typeMap.isEmpty()) {
      throw unsupported("A type map");
    }
  }

  /** Turns a number from 1 among {@code count} into an index from 0. */
  static int index(int number, int count, String what) throws SQLException {
    if (number < 1 || number > count) {
      throw of(
          new QuernException(
                  ErrorCode.INVALID_ARGUMENT,
                  "There is no " + what + " " + number + " among " + count)
              .withHint("They count from 1."));
    }
    return number - 1;
  }
}
