package quern.suites;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import quern.testing.Databases;
import quern.testing.Setup;

/**
 * Windows and joins on a table in which one key has half of all rows, against DuckDB. Batches are
 * so small that a few hundred rows are split among tasks.
 */
class SkewPropertyTest {
  private static final int QUERIES = Integer.getInteger("skew.queries", 18);

  /** The same text in both dialects. */
  private static final String TABLE =
      """
      CREATE TEMPORARY VIEW t AS SELECT id,
        CASE WHEN id % 2 = 0 THEN 7 WHEN id % 13 > 0 THEN id % 101 END AS k,
        CASE WHEN id % 5 > 1 THEN NULL WHEN id % 5 = 0 THEN 'a long key ' || id % 2
             ELSE 'a long key ' || id % 97 END AS name,
        CASE WHEN id % 17 > 0 THEN id * 7919 % 311 END AS day,
        CASE WHEN id % 7 > 0 AND id * 7919 % 311 > 40 THEN id * 31 % 1000 - 300 END AS n,
        CAST(id * 37 % 1000 AS DECIMAL(30, 2)) AS price,
        CAST(id * 41 % 64 AS DOUBLE) AS x,
        CASE WHEN id % 3 > 0 THEN 'text ' || id * 53 % 999 END AS s
      FROM (SELECT * FROM range(300) UNION ALL SELECT * FROM range(300, 600)
        UNION ALL SELECT * FROM range(600, 900)) r(id)""";

  private static final List<String> AGGREGATES =
      List.of(
          "count(*)",
          "count(n)",
          "sum(n)",
          "avg(n)",
          "sum(price)",
          "sum(x)",
          "avg(x)",
          "min(n)",
          "max(s)",
          "bool_or(n > 690)",
          "sum(n) FILTER (WHERE x > 9)",
          "min(s) FILTER (WHERE x > 60)");
  private static final List<String> NAVIGATIONS =
      List.of(
          "first_value(n)",
          "last_value(s)",
          "first_value(n IGNORE NULLS)",
          "last_value(n IGNORE NULLS)");
  private static final List<String> RANKS =
      List.of("rank()", "dense_rank()", "percent_rank()", "cume_dist()");
  private static final List<String> BY_ROW =
      List.of("row_number()", "ntile(7)", "lag(n)", "lead(s, 3)", "lag(n, 40, -1)", "lead(x, -2)");
  private static final List<String> FRAMES =
      List.of(
          "UNBOUNDED PRECEDING AND CURRENT ROW",
          "CURRENT ROW AND UNBOUNDED FOLLOWING",
          "UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING",
          "UNBOUNDED PRECEDING AND 1 PRECEDING",
          "UNBOUNDED PRECEDING AND 2 PRECEDING",
          "UNBOUNDED PRECEDING AND 3 FOLLOWING",
          "1 FOLLOWING AND UNBOUNDED FOLLOWING",
          "2 PRECEDING AND CURRENT ROW",
          "3 PRECEDING AND 5 FOLLOWING",
          "30 PRECEDING AND 20 PRECEDING",
          "2 FOLLOWING AND 4 FOLLOWING");

  private static Connection duckDb;

  @BeforeAll
  static void open() throws SQLException {
    duckDb = DriverManager.getConnection("jdbc:duckdb:");
    Databases.execute(
        duckDb, List.of(TABLE, "SET default_null_order = 'nulls_first_on_asc_last_on_desc'"));
  }

  @AfterAll
  static void close() throws SQLException {
    duckDb.close();
  }

  @Test
  void splitWindowsGiveTheSameRows() throws SQLException {
    int split = 0;
    try (Connection quern = connect("")) {
      for (int seed = 0; seed < QUERIES; seed++) {
        split += check(quern, window(new Random(seed))).contains(" ranges") ? 1 : 0;
      }
    }
    assertThat(split).isGreaterThan(QUERIES / 3);
  }

  @Test
  void splitWindowsSurviveFaultsAndSpills() throws SQLException {
    for (Setup setup : List.of(Setup.FAULTS, Setup.SPILL)) {
      try (Connection quern = setup.connect()) {
        Databases.execute(quern, List.of(TABLE));
        for (int seed = 0; seed < QUERIES / 6; seed++) {
          check(quern, window(new Random(seed)));
        }
      }
    }
  }

  @Test
  void aggregatesOfLargePartitionsAreJoinedBack() throws SQLException {
    try (Connection quern = connect("&broadcast.limit=0")) {
      for (String keys : List.of("", "PARTITION BY k", "PARTITION BY name, id % 2")) {
        String sql =
            "SELECT id, sum(n) OVER w, max(s) OVER w, median(x) OVER w FROM t WINDOW w AS (%s)";
        assertThat(check(quern, sql.formatted(keys))).contains("Aggregate");
      }
      assertThat(check(quern, "SELECT id, array_contains(array_agg(id) OVER (), id + 5) FROM t"))
          .doesNotContain("Join");
    }
  }

  @Test
  void skewedJoinsKeepTheUnmatchedRowsOfTheOtherSide() throws SQLException {
    String few = "(SELECT id % 150 AS k, x FROM t WHERE id < 200) a";
    String on = "a.k = b.k AND a.x + 30 < b.x";
    try (Connection quern = connect("&broadcast.limit=0&rules.off=self-join")) {
      for (String sql :
          List.of(
              "SELECT a.*, b.id FROM %s LEFT JOIN t b ON %s",
              "SELECT a.*, b.id FROM %s FULL JOIN t b ON %s",
              "SELECT a.*, b.id FROM t b RIGHT JOIN %s ON %s",
              "SELECT * FROM %s WHERE EXISTS (SELECT 1 FROM t b WHERE %s)",
              "SELECT * FROM %s WHERE NOT EXISTS (SELECT 1 FROM t b WHERE %s)")) {
        assertThat(check(quern, sql.formatted(few, on))).contains("split for skew");
      }
    }
  }

  @Test
  void joinsWithoutKeysLeaveOneSideWhereItIs() throws SQLException {
    try (Connection quern = connect("&broadcast.limit=0&rules.off=self-join")) {
      for (String type : List.of("INNER", "LEFT", "RIGHT")) {
        String sql = "SELECT a.id, b.id FROM t a %s JOIN range(9) b(id) ON a.n + 290 < b.id";
        assertThat(check(quern, sql.formatted(type))).contains("OneToOne");
      }
    }
  }

  private static String window(Random random) {
    String partition =
        pick(random, List.of("", "PARTITION BY k", "PARTITION BY name", "PARTITION BY id % 2"));
    String direction = pick(random, List.of("", " DESC", " NULLS LAST"));
    boolean byRow = random.nextBoolean();
    String order =
        byRow ? pick(random, List.of("day", "s", "price")) + direction + ", id" : "day" + direction;
    List<String> calls = new ArrayList<>();
    for (int i = 0; i < 2; i++) {
      boolean framed = random.nextInt(3) > 0;
      List<String> functions =
          framed
              ? (byRow && random.nextInt(4) == 0 ? NAVIGATIONS : AGGREGATES)
              : (byRow ? BY_ROW : RANKS);
      String frame =
          framed ? (byRow ? " ROWS" : " RANGE") + " BETWEEN " + pick(random, FRAMES) : "";
      calls.add(
          pick(random, functions) + " OVER (" + partition + " ORDER BY " + order + frame + ")");
    }
    return "SELECT id, " + String.join(", ", calls) + " FROM t";
  }

  private static String pick(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static Connection connect(String settings) throws SQLException {
    Connection quern = DriverManager.getConnection("jdbc:quern:?threads=3&batch.rows=3" + settings);
    Databases.execute(quern, List.of(TABLE));
    return quern;
  }

  /** Compares the answers, and gives the plan that ran. */
  private static String check(Connection quern, String sql) throws SQLException {
    String spark = sql.replace(" IGNORE NULLS)", ") IGNORE NULLS");
    assertThat(Databases.answer(quern, spark).differenceFrom(Databases.answer(duckDb, sql), ""))
        .as(sql)
        .isEmpty();
    return Databases.answer(quern, "EXPLAIN ANALYZE " + spark).rows().toString();
  }
}
