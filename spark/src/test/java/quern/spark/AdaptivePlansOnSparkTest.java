package quern.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.apache.spark.SparkContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import quern.testing.Databases;

/**
 * The plans that only large or skewed data gets, against DuckDB. Tiny batches stand in for size.
 */
@EnabledIfSystemProperty(named = "long", matches = "true")
class AdaptivePlansOnSparkTest {
  private static final String ROWS =
      """
      SELECT id, id // 7 AS rising, CASE WHEN id % 8 > 0 THEN 7 WHEN id % 13 > 0 THEN id % 101 END AS k,
        CASE WHEN id % 17 > 0 THEN id * 7919 % 311 END AS n, 'text ' || id * 53 % 999 AS s
      FROM range(9000) r(id)""";

  private static SparkContext spark;
  private static Connection duckDb;
  private static Connection quern;

  @BeforeAll
  static void start(@TempDir Path folder) throws SQLException {
    spark = new SparkContext(Contexts.conf("local[2]"));
    duckDb = DriverManager.getConnection("jdbc:duckdb:");
    quern =
        DriverManager.getConnection(
            "jdbc:quern:?master=local[2]&batch.rows=1&broadcast.limit=0&rules.off=self-join");
    for (int part = 0; part < 18; part++) {
      String file = folder.resolve("%02d.parquet".formatted(part)).toString();
      Databases.execute(
          duckDb, List.of("COPY (" + ROWS + " WHERE id // 500 = " + part + ") TO '" + file + "'"));
    }
    List<String> views =
        List.of(
            "CREATE TEMPORARY VIEW t AS SELECT * FROM '" + folder + "/*.parquet'",
            // A cluster would scan so few rows in one task, whose output cannot be split.
            "CREATE TEMPORARY VIEW u AS SELECT * FROM t WHERE id < 4500 UNION ALL SELECT * FROM t WHERE id >= 4500",
            "CREATE TEMPORARY VIEW few AS SELECT id AS k FROM range(5, 300, 2) r(id)");
    Databases.execute(duckDb, views);
    Databases.execute(quern, views);
  }

  @AfterAll
  static void stop() throws SQLException {
    quern.close();
    duckDb.close();
    spark.stop();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          , split into   | SELECT id, max(s) OVER w, sum(n) OVER w, lag(s, 90) OVER w FROM t WINDOW w AS (ORDER BY n NULLS LAST, id)
          , split into   | SELECT id, min(s) OVER w, count(n) OVER w FROM u WINDOW w AS (PARTITION BY k ORDER BY n NULLS LAST RANGE 2 PRECEDING)
          Broadcast      | SELECT id, median(n) OVER (PARTITION BY id % 2) FROM t
          split for skew | SELECT id, few.k FROM u FULL JOIN few ON u.k = few.k AND n > few.k
          split for skew | SELECT id, few.k FROM u JOIN few ON u.k + 0 = few.k
          split for skew | SELECT k FROM few WHERE NOT EXISTS (SELECT 1 FROM u WHERE u.k = few.k AND n > few.k)
          ' >= '         | SELECT id, s FROM t ORDER BY s DESC, id LIMIT 3
          ranges of      | SELECT rising, count(*), max(s) FROM t GROUP BY rising
          ranges of      | SELECT id, sum(n) OVER (ORDER BY rising) FROM t
          """)
  void givesTheSameRows(String inPlan, String sql) throws SQLException {
    assertThat(Databases.answer(quern, sql).differenceFrom(Databases.answer(duckDb, sql), ""))
        .isEmpty();
    assertThat(Databases.answer(quern, "EXPLAIN ANALYZE " + sql).rows().toString())
        .contains(inPlan);
  }
}
