package quern.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DialectTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT DISTINCT a, t.*, -1, 1.50, -b, 'é', NULL, TRUE, X'0A' AS value FROM s.t ORDER BY value",
        "SELECT a + b * c / 2 % 3, a || b || c FROM t WHERE a AND b AND (c OR NOT d OR e <> 1)",
        "SELECT 1 FROM t WHERE d <= DATE '1998-12-01' - INTERVAL '90' DAY (3) + INTERVAL '1-2' YEAR TO MONTH",
        "SELECT substring(a FROM 1 FOR 2), extract(year FROM d), position(a IN b), upper(a), coalesce(a, b) FROM t",
        "SELECT trim(a), trim(LEADING 'x' FROM a), trim(BOTH b FROM a), timestampadd(day, 1, d) FROM t",
        "SELECT CAST(a AS DECIMAL(10, 2)), CAST(a AS INTEGER), CAST(a AS VARCHAR(3)), CAST(a AS STRING) FROM t",
        "SELECT CASE WHEN a THEN 1 WHEN b THEN 2 END, CASE WHEN a IS NULL THEN 1 ELSE 0 END FROM t",
        "SELECT a NOT BETWEEN 1 AND 2, a NOT LIKE 'x' ESCAPE '!', a NOT IN (1, 2), a IS NOT TRUE, a IS DISTINCT FROM b FROM t",
        "SELECT (SELECT 1) FROM t WHERE EXISTS (SELECT * FROM u) AND (a, b) IN (SELECT c, d FROM u) AND a <> ALL (SELECT 1)",
        "SELECT count(*), sum(DISTINCT a) FILTER (WHERE b), t.year AS count FROM t GROUP BY a, b HAVING max(a) > ?",
        "SELECT 1 FROM t GROUP BY a, ROLLUP (b, (c, d)), GROUPING SETS ((a), (), CUBE (e))",
        "SELECT count(*) FROM t GROUP BY ()",
        "SELECT rank() OVER w, lag(a) IGNORE NULLS OVER (w ORDER BY b DESC) FROM t WINDOW w AS (PARTITION BY a) QUALIFY a = 1",
        "SELECT sum(a) OVER (ORDER BY b NULLS LAST ROWS BETWEEN 1 PRECEDING AND UNBOUNDED FOLLOWING EXCLUDE TIES) FROM t",
        "SELECT sum(a) OVER (ORDER BY b RANGE UNBOUNDED PRECEDING), listagg(a) WITHIN GROUP (ORDER BY b) FROM t",
        "SELECT * FROM a LEFT OUTER JOIN b ON a.k = b.k NATURAL JOIN c FULL JOIN d USING (k) CROSS JOIN e, f AS g (x, y)",
        "SELECT * FROM t, LATERAL (SELECT t.a) AS u, (VALUES (1, 'a'), (2, 'b')) AS v (k, s)",
        "WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT n FROM r ORDER BY 1 LIMIT 2 OFFSET 1",
        "SELECT 1 UNION SELECT 2 UNION SELECT 3 EXCEPT ALL SELECT 4 INTERSECT SELECT 5 ORDER BY 1 FETCH FIRST 2 ROWS ONLY",
        "TABLE t;"
      })
  void bothGiveTheSameTree(String sql) {
    assertThat(Trees.describeQuery(sql, Dialect.STANDARD))
        .isEqualTo(Trees.describeQuery(sql, Dialect.SPARK));
  }

  @Test
  void standardReadsQuotesAndBackslashesItsOwnWay() {
    String spark = Trees.describeQuery("SELECT `a b`, 'c:\\\\' FROM t", Dialect.SPARK);
    String sql = "SELECT \"a b\", 'c:\\' FROM t";
    assertThat(Trees.describeQuery(sql, Dialect.STANDARD)).isEqualTo(spark);
    Statement.CreateView view =
        (Statement.CreateView) Trees.statement("CREATE VIEW v AS " + sql, Dialect.STANDARD);
    assertThat(Trees.describe(view.query())).isEqualTo(spark);
  }

  @Test
  void aQueryInACommandKeepsItsPositions() {
    Statement.Explain explain =
        (Statement.Explain) Trees.statement("EXPLAIN\n  SELECT\ta FROM t", Dialect.STANDARD);
    SqlParserPos pos = ((SqlSelect) explain.query()).getSelectList().get(0).getParserPosition();
    assertThat(List.of(pos.getLineNum(), pos.getColumnNum())).containsExactly(2, 10);
  }
}
