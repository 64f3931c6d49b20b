package quern.suites;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Random aggregates on tables large enough for the rules that go by cost, against DuckDB. */
class AggregateRewritesTest {
  private static final int QUERIES = Integer.getInteger("queries", 15);
  private static final int FEW_ROWS = 4_000;
  private static final int MANY_ROWS = 25_000;
  private static final List<String> TABLES =
      List.of(
          "CREATE TABLE f AS SELECT CAST(id AS INT) AS n, CAST(nullif(id % 11, 3) AS INT) AS k, CAST(nullif(id % 7, 5) AS INT) AS a, CAST(id % 5 AS INT) AS b, CAST(nullif(id % 13, 0) AS DECIMAL(7, 2)) AS x FROM range(#) AS r(id)",
          "CREATE TABLE d AS SELECT CAST(id % 9 AS INT) AS j, CAST(nullif(id % 4, 2) AS INT) AS c, 's' || CAST(id % 3 AS STRING) AS s FROM range(12) AS r(id)");
  private static final List<String> TESTS =
      List.of(
          "a = #",
          "a > #",
          "b <> #",
          "a IS NULL",
          "b IN (1, #)",
          "a > 9",
          "x > # OR b = 1",
          "TRUE");
  private static final List<String> LABEL_TESTS =
      List.of("c = #", "c > 0", "s = 's1'", "c IS NULL", "TRUE", "TRUE");
  private static final List<String> CALLS =
      List.of(
          "count(*)",
          "count(x)",
          "sum(x)",
          "min(a)",
          "max(x * b)",
          "count(DISTINCT a)",
          "sum(x) FILTER (WHERE @)",
          "count(*) FILTER (WHERE @)",
          "sum(CASE WHEN @ THEN x END)",
          "sum(CASE WHEN @ THEN a ELSE 0 END)",
          "min(CASE WHEN @ THEN x END)",
          "round(avg(CASE WHEN @ THEN b END), 6)");

  private final Random random = new Random(1);

  @Test
  void mergedAggregatesAgree() throws SQLException {
    assertAgreement(
        FEW_ROWS,
        QUERIES,
        "Reuse",
        () -> {
          String keys = pick(List.of("", "b", "k", "a, b"));
          String join =
              pick(
                  List.of(
                      "", "", "JOIN", "JOIN", "LEFT JOIN", "RIGHT JOIN", "SEMI JOIN", "ANTI JOIN"));
          String facts =
              pick(List.of("f", "f", "(SELECT * FROM f UNION ALL SELECT * FROM f WHERE n < 99)"));
          return Stream.generate(
                  () ->
                      "SELECT "
                          + (keys.isEmpty() ? "" : keys + ", ")
                          + call()
                          + ", "
                          + call()
                          + " FROM (SELECT * FROM "
                          + facts
                          + " WHERE "
                          + test(TESTS)
                          + ") "
                          + (join.isEmpty()
                              ? ""
                              : join
                                  + " (SELECT * FROM d WHERE "
                                  + test(LABEL_TESTS)
                                  + ") ON k = j")
                          + (keys.isEmpty() ? "" : " GROUP BY " + keys))
              .limit(3)
              .collect(Collectors.joining(" UNION ALL "));
        });
  }

  @Test
  void usesOfAViewAgree() throws SQLException {
    assertAgreement(
        FEW_ROWS,
        QUERIES / 2,
        "Reuse",
        () ->
            "WITH v AS (SELECT a, b, "
                + call()
                + " AS x, max(n) AS m FROM f WHERE k > 8 GROUP BY a, b) SELECT * FROM v WHERE "
                + test(TESTS)
                + " UNION ALL SELECT * FROM v WHERE "
                + test(TESTS));
  }

  @Test
  void aFailingArgumentSeesOnlyItsOwnRows() throws SQLException {
    assertAgreement(
        FEW_ROWS,
        1,
        "Reuse",
        () ->
            "SELECT (SELECT sum(n % a) FROM f WHERE a = 2 AND b = 1 AND x = 1), (SELECT count(*) FILTER (WHERE n % a = 1) FROM f WHERE a = 3 AND k = 1 AND x = 1), (SELECT sum(n) FROM f WHERE a = 0 AND b = 1 AND x = 1)");
  }

  @Test
  void severalDistinctCallsAgree() throws SQLException {
    assertAgreement(
        MANY_ROWS,
        QUERIES / 5,
        "Join",
        () ->
            "SELECT count(DISTINCT x), "
                + call()
                + ", sum(DISTINCT k) FILTER (WHERE "
                + test(TESTS)
                + "), count(DISTINCT n % 100), "
                + call()
                + pick(
                    List.of(
                        " FROM f",
                        ", a FROM f GROUP BY a",
                        ", a, k FROM f GROUP BY k, a",
                        " FROM f WHERE a <> a + 0")));
  }

  @Test
  void pivotsAgree() throws SQLException {
    assertAgreement(
        FEW_ROWS,
        QUERIES,
        "sum(sum",
        () ->
            "SELECT upper(s), "
                + call()
                + ", "
                + call()
                + ", "
                + call()
                + ", "
                + call()
                + " FROM f "
                + pick(List.of("JOIN", "LEFT JOIN"))
                + " d ON k = j GROUP BY 1");
  }

  @Test
  void levelsOfARollUpAgree() throws SQLException {
    assertAgreement(
        MANY_ROWS,
        QUERIES / 5,
        "Reuse",
        () ->
            "SELECT g, a, count(*), count(n), sum(u), sum(v) FROM (SELECT a, n, grouping(a) + grouping(k) + grouping(n) AS g, count(x) AS u, "
                + pick(List.of("sum(x)", "min(x)", "round(avg(b), 0)"))
                + " AS v FROM f GROUP BY "
                + pick(
                    List.of(
                        "ROLLUP(a, n, k, b)",
                        "a, ROLLUP(k, n)",
                        "GROUPING SETS ((a, k, n), (a, k), (a, k), (k), ())"))
                + ") GROUP BY g, a");
  }

  /**
   * The plans of at least a third of the queries must have {@code sign}, so that the rule is tried.
   */
  private static void assertAgreement(int facts, int count, String sign, Supplier<String> queries)
      throws SQLException {
    try (Connection quern = DriverManager.getConnection("jdbc:quern:");
        Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement ours = quern.createStatement();
        Statement theirs = duckDb.createStatement()) {
      for (String table : TABLES) {
        ours.execute(table.replace("#", String.valueOf(facts)));
        theirs.execute(table.replace("#", String.valueOf(facts)));
      }
      int rewritten = 0;
      for (int i = 0; i < count; i++) {
        String sql = queries.get();
        assertThat(rows(ours, sql)).as(sql).isEqualTo(rows(theirs, sql));
        rewritten += rows(ours, "EXPLAIN " + sql).get(0).contains(sign) ? 1 : 0;
      }
      assertThat(3 * rewritten).isGreaterThanOrEqualTo(count);
    }
  }

  private static List<String> rows(Statement statement, String sql) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        StringJoiner row = new StringJoiner(" | ");
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          Object value = result.getObject(i);
          row.add(
              String.valueOf(
                  value instanceof Number number ? Double.valueOf(number.doubleValue()) : value));
        }
        rows.add(row.toString());
      }
    }
    Collections.sort(rows);
    return rows;
  }

  private String call() {
    return pick(CALLS).replace("@", test(TESTS));
  }

  private String test(List<String> tests) {
    return pick(tests).replace("#", String.valueOf(random.nextInt(5)));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
