package quern.suites;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quern.testing.Databases;

/** Sorts, limits and windows on a Parquet file of several row groups, against DuckDB. */
class OrderedScansPropertyTest {
  private static final int QUERIES = Integer.getInteger("top.queries", 20);
  private static final String ROWS =
      """
      SELECT id, id % 3 AS few, CASE WHEN id % 2000 > 0 THEN id * 7919 % 1009 END AS n,
        CASE WHEN id % 4 = 0 THEN DATE '2024-01-01' + CAST(id // 100 AS INT) END AS day,
        CASE WHEN id % 3001 = 7 THEN 'NaN'::DOUBLE ELSE (id * 31 % 977) / 8 - 50 END AS x,
        CAST(id * 37 % 4999 AS DECIMAL(25, 2)) AS price,
        CASE WHEN id % 500 > 0 THEN 'a shared beginning ' || id * 53 % 2003 END AS s,
        repeat('wide ', 20) || id AS text
      FROM range(10000) r(id)""";

  @Test
  void boundedScansGiveTheSameRows(@TempDir Path folder) throws SQLException {
    String file = "'" + folder.resolve("t.parquet") + "'";
    int bounded = 0;
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Connection quern = DriverManager.getConnection("jdbc:quern:?threads=3&batch.rows=32")) {
      Databases.execute(
          duckDb, List.of("COPY (" + ROWS + ") TO " + file + " (ROW_GROUP_SIZE 2048)"));
      for (int seed = 0; seed < QUERIES; seed++) {
        String sql = query(new Random(seed), file);
        assertThat(Databases.answer(quern, sql).rows())
            .as(sql)
            .isEqualTo(Databases.answer(duckDb, sql).rows());
        String plan = Databases.answer(quern, "EXPLAIN ANALYZE " + sql).rows().toString();
        bounded += plan.contains(" <= ") || plan.contains(" >= ") ? 1 : 0;
      }
    }
    assertThat(bounded).isGreaterThan(QUERIES / 3);
  }

  @Test
  void keysThatRiseNeedNoShuffle(@TempDir Path folder) throws SQLException {
    String file = "'" + folder.resolve("t.parquet") + "'";
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Connection quern = DriverManager.getConnection("jdbc:quern:?threads=2&batch.rows=32")) {
      // Some of its values lie in two row groups.
      Databases.execute(
          duckDb,
          List.of(
              "COPY (SELECT id // 7 AS k, * FROM ("
                  + ROWS
                  + ")) TO "
                  + file
                  + " (ROW_GROUP_SIZE 2048)"));
      for (String sql :
          List.of(
              "SELECT id, count(n) OVER (PARTITION BY few, k), lag(s) OVER (PARTITION BY k ORDER BY x, id) FROM %s ORDER BY id",
              "SELECT id, sum(n) OVER (ORDER BY k), rank() OVER (ORDER BY k) FROM %s WHERE few > 0 ORDER BY id",
              "SELECT k, id FROM %s WHERE k > 700 ORDER BY k, id DESC")) {
        assertThat(Databases.answer(quern, sql.formatted(file)).rows())
            .as(sql)
            .isEqualTo(Databases.answer(duckDb, sql.formatted(file)).rows());
        assertThat(
                Databases.answer(quern, "EXPLAIN ANALYZE " + sql.formatted(file)).rows().toString())
            .contains("in 5 ranges of k");
      }
    }
  }

  @Test
  void groupsOfAKeyThatRisesNeedNoShuffle(@TempDir Path folder) throws SQLException {
    String file = "'" + folder.resolve("t.parquet") + "'";
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Connection quern = DriverManager.getConnection("jdbc:quern:?threads=2")) {
      String rows =
          "SELECT id // 7 AS k, id // 700 AS coarse, id % 2 AS odd, id FROM range(36000) r(id)";
      Databases.execute(
          duckDb, List.of("COPY (" + rows + ") TO " + file + " (ROW_GROUP_SIZE 2048)"));
      for (String keys : List.of("k", "odd, k", "coarse")) {
        String sql = "SELECT %s, count(*), max(id) FROM %s GROUP BY ALL".formatted(keys, file);
        assertThat(Databases.answer(quern, sql).differenceFrom(Databases.answer(duckDb, sql), sql))
            .isEmpty();
        assertThat(Databases.answer(quern, "EXPLAIN " + sql).rows().toString().contains("Shuffle"))
            .as(sql)
            .isEqualTo(keys.equals("coarse"));
      }
    }
  }

  @Test
  void windowsWaitToSeeWhetherAKeyKeepsRising() throws SQLException {
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Connection quern = DriverManager.getConnection("jdbc:quern:?threads=1&batch.rows=16")) {
      for (String key : List.of("id - id % 5", "(id - id % 5) % 990", "nullif(id - id % 5, 700)")) {
        String sql =
            "SELECT id, sum(id) OVER (PARTITION BY k), rank() OVER (PARTITION BY k ORDER BY id % 3) FROM (SELECT id, "
                + key
                + " AS k FROM range(1000) r(id)) ORDER BY id";
        assertThat(Databases.answer(quern, sql).differenceFrom(Databases.answer(duckDb, sql), sql))
            .isEmpty();
      }
    }
  }

  @Test
  void laterStepsLeaveSamplesAndRowIdsAsTheyAre(@TempDir Path folder) throws SQLException {
    String file = "'" + folder.resolve("t.parquet") + "'";
    SoftAssertions all = new SoftAssertions();
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Connection quern = DriverManager.getConnection("jdbc:quern:?threads=2&batch.rows=256")) {
      Databases.execute(
          duckDb, List.of("COPY (FROM range(36000) r(id)) TO " + file + " (ROW_GROUP_SIZE 2048)"));
      for (String rows :
          List.of(
              "SELECT id, monotonically_increasing_id() AS n FROM " + file,
              "SELECT id, id AS n FROM " + file + " WHERE rand(7) < 0.5")) {
        Databases.execute(
            quern,
            List.of(
                "CREATE OR REPLACE TEMPORARY VIEW t AS " + rows,
                "CREATE OR REPLACE TABLE kept AS " + rows));
        for (String sql :
            List.of(
                "SELECT * FROM %s ORDER BY id DESC LIMIT 9",
                "SELECT sum(n), sum(r) FROM (SELECT n, rank() OVER (ORDER BY id) AS r FROM %s)",
                "SELECT sum(m) FROM (SELECT max(n) AS m FROM %s GROUP BY id)",
                "SELECT sum(n) FROM %s JOIN range(30000, 30050) USING (id)")) {
          all.assertThat(Databases.answer(quern, sql.formatted("t")).rows())
              .as(sql + " of " + rows)
              .isEqualTo(Databases.answer(quern, sql.formatted("kept")).rows());
        }
      }
    }
    all.assertAll();
  }

  private static String query(Random random, String file) {
    List<String> keys = new ArrayList<>(List.of("few", "n", "day", "x", "price", "s"));
    Collections.shuffle(keys, random);
    List<String> order = new ArrayList<>(keys.subList(0, random.nextInt(3)));
    order.add("id");
    return "SELECT id, text FROM %s WHERE id %% %d = 0 ORDER BY %s LIMIT %d OFFSET %s"
        .formatted(
            file,
            List.of(1, 3, 900).get(random.nextInt(3)),
            order.stream()
                .map(key -> key + (random.nextBoolean() ? " DESC" : ""))
                .map(key -> key + (random.nextBoolean() ? " NULLS FIRST" : " NULLS LAST"))
                .collect(Collectors.joining(", ")),
            1 + random.nextInt(8),
            List.of(0, 0, 0, 2, 30, 3000).get(random.nextInt(6)));
  }
}
