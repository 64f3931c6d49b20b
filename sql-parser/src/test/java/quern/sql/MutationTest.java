package quern.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import quern.error.ErrorCode;
import quern.error.QuernException;

/** A damaged statement either parses or is refused as the user's error, in either dialect. */
class MutationTest {
  private static final Pattern TOKEN = Pattern.compile("\\w+|\\s+|.", Pattern.DOTALL);
  private static final List<String> STRAYS =
      List.of(
          "'",
          "\"",
          "`",
          "(",
          ")",
          "[",
          "/*",
          "--",
          "\\",
          "\0",
          "\ud800",
          "é",
          "1e999",
          "99999999999999999999999999999999999999999",
          "?",
          ":",
          "-",
          ".",
          "X'",
          "NULL");

  private static final List<String> STATEMENTS =
      List.of(
          "SELECT a, sum(b) FILTER (WHERE c > 1.5e3) AS s FROM t WHERE a IN (1, 2L) GROUP BY ROLLUP (a) HAVING s > 0 ORDER BY 1 DESC NULLS LAST LIMIT 5 OFFSET 2",
          "WITH RECURSIVE r(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM r WHERE n < ?) SELECT * EXCEPT (n) FROM r LEFT ANTI JOIN u USING (n)",
          "SELECT /*+ BROADCAST(u) */ rank() OVER (PARTITION BY a ORDER BY b RANGE BETWEEN INTERVAL '1' DAY PRECEDING AND CURRENT ROW EXCLUDE TIES) FROM t, u",
          "SELECT CASE WHEN a BETWEEN 1 AND 2 THEN CAST(b AS DECIMAL(10, 2)) ELSE c[0].d END, DATE '2020-01-01', X'1F', 'a\\u00e9' LIKE 'b' ESCAPE '!' FROM t",
          "SELECT transform(a, (x, i) -> x + i), b::ARRAY<STRUCT<c: INT>>, INTERVAL '1-2' YEAR TO MONTH, extract(YEAR FROM d) FROM parquet.`dir` LATERAL VIEW OUTER explode(a) e AS x",
          "SELECT * FROM (SELECT a, b FROM t TABLESAMPLE (10 PERCENT)) PIVOT (max(a) FOR b IN (1 AS one, 2)) WHERE EXISTS (SELECT 1 FROM u WHERE u.a <=> :name)",
          "SELECT a, count(DISTINCT b), substring(c FROM 1 FOR 2), trim(BOTH 'x' FROM c) FROM t JOIN u ON t.a = u.a WHERE b > ALL (SELECT 1) GROUP BY a INTERSECT SELECT 1, 2, 3, 4",
          "CREATE TABLE IF NOT EXISTS s.t (a INT NOT NULL DEFAULT 1 COMMENT 'x', b MAP<STRING, VARCHAR(3)>) USING parquet OPTIONS (k 'v') PARTITIONED BY (a) CLUSTERED BY (b) INTO 4 BUCKETS",
          "INSERT OVERWRITE TABLE t PARTITION (a = 1) (b, c) VALUES (1, DEFAULT), (-2, NULL)",
          "CREATE OR REPLACE TEMPORARY FUNCTION f(x INT DEFAULT 0) RETURNS INT RETURN x * 2",
          "EXPLAIN ANALYZE FROM t |> WHERE a > 0 |> AGGREGATE count(*) GROUP BY b",
          "SET TIME ZONE INTERVAL 2 HOURS");

  @ParameterizedTest
  @EnumSource(Dialect.class)
  void damagedStatementsNeverCrashTheParser(Dialect dialect) {
    Random random = new Random(dialect.ordinal());
    int rounds = Integer.getInteger("mutations", 2_000);
    int refused = 0;
    Map<String, String> crashes = new TreeMap<>();
    for (int round = 0; round < rounds; round++) {
      String sql = mutate(pick(STATEMENTS, random), random);
      Throwable error =
          catchThrowable(() -> ParsedStatement.parse(sql, dialect).build(expression -> "name"));
      if (error instanceof QuernException known && known.code().kind() != ErrorCode.Kind.INTERNAL) {
        refused++;
      } else if (error != null) {
        crashes.putIfAbsent(
            error
                + " at "
                + Stream.of(error.getStackTrace())
                    .filter(frame -> frame.getClassName().startsWith("quern."))
                    .findFirst(),
            sql);
      }
    }
    assertThat(crashes).isEmpty();
    assertThat(refused).isBetween(rounds / 2, rounds - rounds / 50);
  }

  private static String mutate(String sql, Random random) {
    List<String> tokens = new ArrayList<>(tokens(sql));
    for (int edits = 1 + random.nextInt(2); edits > 0 && !tokens.isEmpty(); edits--) {
      int at = random.nextInt(tokens.size());
      switch (random.nextInt(6)) {
        case 0 -> tokens.remove(at);
        case 1 -> tokens.set(at, pick(STRAYS, random));
        case 2 -> tokens.add(at, pick(STRAYS, random));
        case 3 -> tokens.set(at, " " + pick(tokens(pick(STATEMENTS, random)), random) + " ");
        case 4 -> Collections.swap(tokens, at, random.nextInt(tokens.size()));
        default -> tokens.subList(at, tokens.size()).clear();
      }
    }
    return String.join("", tokens);
  }

  private static List<String> tokens(String sql) {
    return TOKEN.matcher(sql).results().map(MatchResult::group).toList();
  }

  private static String pick(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
