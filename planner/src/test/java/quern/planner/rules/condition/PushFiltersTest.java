package quern.planner.rules.condition;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.planner.algebra.Plans.outline;

import org.junit.jupiter.api.Test;

class PushFiltersTest {
  @Test
  void passesProjectsSortsAndUnions() {
    assertThat(outline("SELECT * FROM (SELECT a + 1 AS c FROM t ORDER BY c) WHERE c > 5"))
        .contains("filter((a + 1) > 5)[t]");
    assertThat(outline("SELECT * FROM (SELECT a FROM t UNION ALL SELECT x FROM u) WHERE a > 5"))
        .isEqualTo("union[filter(a > 5)[t], filter(x > 5)[u]]");
  }

  @Test
  void dropsABranchThatAConstantRulesOut() {
    assertThat(
            outline(
                "SELECT a FROM (SELECT a, 1 AS k FROM t UNION ALL SELECT x, 2 FROM u) WHERE k = 2"))
        .isEqualTo("u");
  }

  @Test
  void stopsAtALimit() {
    assertThat(outline("SELECT * FROM (SELECT a FROM t LIMIT 5) WHERE a > 5"))
        .isEqualTo("filter(a > 5)[limit(0, 5)[t]]");
  }

  @Test
  void passesAnAggregateByItsKeysOnly() {
    assertThat(outline("SELECT a, count(*) c FROM t GROUP BY a HAVING a > 5 AND c > 1"))
        .isEqualTo("filter(count > 1)[aggregate(a, count)[filter(a > 5)[t]]]");
    assertThat(outline("SELECT count(*) FROM t HAVING rand() < 0.5D"))
        .contains("[aggregate(count)[t]]");
  }

  @Test
  void staysBehindAGuardThatStays() {
    assertThat(outline("SELECT a FROM t GROUP BY a HAVING count(*) > 1 AND 5 % a = 1"))
        .contains("[aggregate(a, count)[t]]");
  }

  @Test
  void doesNotTellTheZerosOfAGroupApart() {
    assertThat(outline("SELECT d FROM t GROUP BY d HAVING CAST(d AS STRING) = '0.0'"))
        .contains("[aggregate(d)[t]]");
  }

  @Test
  void passesAWindowByItsPartitionOnly() {
    assertThat(
            outline(
                "SELECT * FROM (SELECT a, b, rank() OVER (PARTITION BY a ORDER BY b) FROM t) WHERE a > 1 AND b > 2"))
        .isEqualTo("filter(b > 2)[window[filter(a > 1)[t]]]");
  }

  @Test
  void staysAboveGroupingSetsThatHideTheColumn() {
    assertThat(outline("SELECT a, count(*) FROM t GROUP BY ROLLUP(a) HAVING a IS NULL"))
        .doesNotContain("filter(isnull(a))[t]");
  }

  @Test
  void leavesNonDeterministicCallsTheirRows() {
    assertThat(outline("SELECT * FROM (SELECT a, rand(1) FROM t) WHERE a > 5"))
        .doesNotContain("filter(a > 5)[t]");
    assertThat(outline("SELECT * FROM (SELECT a FROM t WHERE rand(1) < d) WHERE a > 5"))
        .contains("filter(a > 5)[filter(rand(");
  }
}
