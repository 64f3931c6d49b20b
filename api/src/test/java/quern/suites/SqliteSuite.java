package quern.suites;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import quern.error.ErrorCode;
import quern.suites.Verdict.Kind;
import quern.testing.Databases;
import quern.testing.Setup;

/** SQLite's sqllogictest corpus: select1 to select5 in full, and a seeded sample of the rest. */
final class SqliteSuite {
  private static final int SAMPLED_FILES = 40;
  private static final int QUERIES_A_FILE = 250;
  private static final int TIMEOUT_SECONDS = 20;

  /** These are about DELETE, triggers and other things that only SQLite has. */
  private static final List<String> LEFT_OUT = List.of("evidence", "index/delete");

  /** SQLite gives NULL or a float where ANSI SQL gives these errors. */
  private static final List<ErrorCode> ANSI_ERRORS =
      List.of(ErrorCode.DIVIDE_BY_ZERO, ErrorCode.ARITHMETIC_OVERFLOW, ErrorCode.CAST_OVERFLOW);

  private SqliteSuite() {}

  static Scoreboard run(List<String> chosen) throws IOException, SQLException {
    Scoreboard board = new Scoreboard("sqlite");
    try (FileSystem jar = Suites.jarWith("test/select1.test")) {
      List<String> all = Suites.namesUnder(jar.getPath("test"), ".test");
      for (String name :
          chosen.isEmpty()
              ? sample(all)
              : all.stream().filter(file -> Suites.isChosen(file, chosen)).toList()) {
        run(name, SqliteRecord.parse(Files.readString(jar.getPath("test", name + ".test"))), board);
      }
    }
    return board;
  }

  private static List<String> sample(List<String> all) {
    List<String> rest =
        new ArrayList<>(
            all.stream()
                .filter(name -> !isWhole(name) && !Suites.isChosen(name, LEFT_OUT))
                .toList());
    Collections.shuffle(rest, new Random(1));
    return Stream.concat(
            all.stream().filter(SqliteSuite::isWhole), rest.stream().limit(SAMPLED_FILES).sorted())
        .toList();
  }

  private static boolean isWhole(String name) {
    return name.startsWith("select");
  }

  private static void run(String name, List<SqliteRecord> records, Scoreboard board)
      throws SQLException {
    Random random = new Random(name.hashCode());
    double share =
        isWhole(name)
            ? 1
            : (double) QUERIES_A_FILE / records.stream().filter(SqliteRecord::isQuery).count();
    try (Connection connection = Setup.chosen().get(0).connect()) {
      for (SqliteRecord record : records) {
        if (!record.isQuery()) {
          board.note(name + " (set-up)", record.sql(), judge(connection, record, record.sql()));
        } else if (random.nextDouble() < share) {
          board.count(name, record.sql(), judgeQuery(connection, record));
        }
      }
    }
  }

  /**
   * SQLite's {@code /} is Spark's {@code div} between integers, and Spark's {@code /} otherwise.
   */
  private static Verdict judgeQuery(Connection connection, SqliteRecord query) {
    Verdict verdict = judge(connection, query, query.sql().replace("/", " div "));
    if (verdict.kind() != Kind.REFUSED || !query.sql().contains("/")) {
      return verdict;
    }
    Verdict asWritten = judge(connection, query, query.sql());
    return asWritten.kind() == Kind.WRONG
        ? new Verdict(Kind.EXCUSED, "it divides both integers and floats")
        : asWritten;
  }

  private static Verdict judge(Connection connection, SqliteRecord record, String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(TIMEOUT_SECONDS);
      if (!statement.execute(sql) || !record.isQuery()) {
        return Verdict.PASSED;
      }
      List<String> actual = record.print(statement.getResultSet());
      return actual.equals(record.expected())
          ? Verdict.PASSED
          : new Verdict(Kind.WRONG, "expected %s, but got %s".formatted(record.expected(), actual));
    } catch (SQLException | RuntimeException | AssertionError | StackOverflowError e) {
      return ANSI_ERRORS.stream().anyMatch(code -> Databases.hasCode(e, code))
          ? new Verdict(Kind.EXCUSED, e.getMessage())
          : Verdict.ofError(e);
    }
  }
}
