package quern.testing;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import quern.error.ErrorCode;
import quern.tpch.Answer;
import quern.tpch.DataFolder;
import quern.tpch.TpchData;

/** Small helpers for tests that speak JDBC to Quern and DuckDB. */
public final class Databases {
  private Databases() {}

  /** TPC-H at scale 0.01, generated on first use. */
  public static DataFolder smallTpch() throws IOException, SQLException {
    return TpchData.generate(0.01, Path.of("target", "tpch-0.01"));
  }

  public static void execute(Connection connection, List<String> statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  public static Answer answer(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      return Answer.read(result);
    }
  }

  /** An error's message and, where it is a bug rather than a refusal, where it was thrown. */
  public static String describe(Throwable error) {
    String message = String.valueOf(error.getMessage());
    if (!isCrash(error)) {
      return message;
    }
    Throwable root = error;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    return Stream.of(root.getStackTrace())
        .filter(frame -> frame.getClassName().startsWith("quern."))
        .limit(4)
        .map(frame -> "\n    at " + frame)
        .collect(Collectors.joining("", message + "\n  " + root, ""));
  }

  /** Whether {@code error} is anything but an error that Quern reports on purpose. */
  public static boolean isCrash(Throwable error) {
    return !(error instanceof SQLException)
        || hasCode(error, ErrorCode.INTERNAL_ERROR)
        || hasCode(error, ErrorCode.TASK_FAILED);
  }

  public static boolean hasCode(Throwable error, ErrorCode code) {
    return String.valueOf(error.getMessage()).contains("[" + code + "]");
  }
}
