package quern.suites;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import quern.suites.Verdict.Kind;
import quern.testing.Databases;
import quern.testing.Setup;
import quern.tpch.Answer;
import quern.tpch.DataFolder;

/** Random queries over random tables, on DuckDB and on Quern under every {@link Setup}. */
final class RandomSuite {
  private static final int SEEDS = 20;
  private static final int QUERIES_A_SEED = 100;

  private RandomSuite() {}

  /** Runs the given seeds, or the first twenty. */
  static Scoreboard run(List<String> seeds) throws IOException, SQLException {
    Scoreboard board = new Scoreboard("random");
    for (int seed :
        seeds.isEmpty()
            ? IntStream.rangeClosed(1, SEEDS).boxed().toList()
            : seeds.stream().map(Integer::valueOf).toList()) {
      run(seed, board);
    }
    return board;
  }

  private static void run(int seed, Scoreboard board) throws IOException, SQLException {
    Dice dice = new Dice(seed);
    DataFolder data = new DataFolder(Path.of("target", "random-tables", "seed-" + seed));
    QueryGenerator generator = new QueryGenerator(dice, RandomTables.write(dice, data));
    Map<Setup, Connection> sessions = new EnumMap<>(Setup.class);
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:")) {
      Databases.execute(duckDb, data.duckDbViews());
      Databases.execute(
          duckDb,
          List.of("SET threads = 1", "SET default_null_order = 'nulls_first_on_asc_last_on_desc'"));
      for (Setup setup : Setup.chosen()) {
        sessions.put(setup, setup.connect());
        Databases.execute(sessions.get(setup), data.sparkViews());
      }
      for (int i = 0; i < QUERIES_A_SEED; i++) {
        String sql = generator.statement();
        board.count("seed " + seed, sql, judge(sql, duckDb, sessions));
      }
    } finally {
      for (Connection session : sessions.values()) {
        session.close();
      }
    }
  }

  /** Where DuckDB cannot run a query, Quern's setups must still agree with one another. */
  private static Verdict judge(String sql, Connection duckDb, Map<Setup, Connection> sessions) {
    Answer expected = null;
    Verdict agreed = Verdict.PASSED;
    try {
      expected = Databases.answer(duckDb, sql);
    } catch (SQLException e) {
      agreed = new Verdict(Kind.EXCUSED, "DuckDB fails: " + e.getMessage());
    }
    Map<Setup, String> differences = new EnumMap<>(Setup.class);
    for (Map.Entry<Setup, Connection> session : sessions.entrySet()) {
      try {
        Answer actual = Databases.answer(session.getValue(), sql);
        expected = Objects.requireNonNullElse(expected, actual);
        actual
            .differenceFrom(expected, sql)
            .ifPresent(difference -> differences.put(session.getKey(), difference));
      } catch (SQLException | RuntimeException | AssertionError | StackOverflowError e) {
        Verdict verdict = Verdict.ofError(e);
        return new Verdict(verdict.kind(), "[" + session.getKey() + "] " + verdict.evidence());
      }
    }
    return differences.isEmpty()
        ? agreed
        : new Verdict(
            Kind.WRONG, differences.keySet() + " " + differences.values().iterator().next());
  }
}
