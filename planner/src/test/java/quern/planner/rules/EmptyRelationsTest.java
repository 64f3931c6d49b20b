package quern.planner.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.planner.algebra.Plans.outline;

import org.junit.jupiter.api.Test;

class EmptyRelationsTest {
  @Test
  void dropsTheWorkAboveNoRows() {
    assertThat(
            outline("SELECT a, count(*) FROM t JOIN u ON a = x WHERE 1 = 0 GROUP BY a ORDER BY a"))
        .isEqualTo("empty");
    assertThat(outline("SELECT a FROM t LIMIT 0")).isEqualTo("empty");
  }

  @Test
  void keepsTheRowOfAnAggregateWithoutKeys() {
    assertThat(outline("SELECT count(*) FROM t WHERE false")).isEqualTo("aggregate(count)[empty]");
  }

  @Test
  void keepsTheRowsThatNeedNoMatch() {
    assertThat(outline("SELECT a, y FROM t LEFT JOIN u ON false")).isEqualTo("project(NULL)[t]");
    assertThat(outline("SELECT a FROM t ANTI JOIN u ON false")).isEqualTo("t");
    assertThat(outline("SELECT a, y FROM t RIGHT JOIN u ON false")).isEqualTo("project(NULL)[u]");
  }

  @Test
  void keepsAUnionThatDropsDuplicates() {
    assertThat(outline("SELECT a FROM t UNION ALL SELECT x FROM u UNION SELECT p FROM v"))
        .isEqualTo("aggregate(a)[union[t, u, v]]");
    assertThat(outline("SELECT a FROM t UNION SELECT x FROM u UNION ALL SELECT p FROM v"))
        .isEqualTo("union[aggregate(a)[union[t, u]], v]");
  }

  @Test
  void flattensUnionsWithoutTheirEmptyBranches() {
    assertThat(
            outline(
                "SELECT a FROM t UNION ALL (SELECT x FROM u UNION ALL (SELECT p FROM v WHERE false UNION ALL SELECT q FROM v))"))
        .isEqualTo("union[t, u, v]");
  }
}
