package quern.planner.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.planner.algebra.Plans.outline;

import org.junit.jupiter.api.Test;

class MandatoryRewritesTest {
  @Test
  void groupsByTheDistinctArgumentFirst() {
    assertThat(outline("SELECT a, count(DISTINCT b) FROM t GROUP BY a"))
        .isEqualTo("aggregate(a, count)[aggregate(a, b)[t]]");
    assertThat(outline("SELECT count(DISTINCT b), max(a) FROM t"))
        .isEqualTo("aggregate(count, max)[aggregate(b, max)[t]]");
  }

  @Test
  void copiesRowsOnlyWhereCallsDiffer() {
    assertThat(outline("SELECT count(DISTINCT a), count(DISTINCT b) FROM t")).contains("expand[t]");
    assertThat(outline("SELECT count(DISTINCT a), stddev(b) FROM t")).contains("expand[");
    assertThat(outline("SELECT count(DISTINCT a), sum(DISTINCT a), avg(b) FROM t"))
        .doesNotContain("expand");
  }

  @Test
  void ignoresDistinctWhereItChangesNothing() {
    assertThat(outline("SELECT max(DISTINCT a) FROM t")).isEqualTo("aggregate(max)[t]");
  }

  @Test
  void computesSetOperationsWithJoins() {
    assertThat(outline("SELECT a FROM t INTERSECT SELECT x FROM u"))
        .isEqualTo("aggregate(a)[semi(a <=> x)[t, u]]");
    assertThat(outline("SELECT a FROM t EXCEPT SELECT m FROM u"))
        .isEqualTo("aggregate(a)[anti(a = m)[t, u]]");
    assertThat(outline("SELECT a FROM t EXCEPT ALL SELECT x FROM u"))
        .contains("[window[t], window[u]]");
  }

  @Test
  void removesDuplicatesOnceFromAChainOfUnions() {
    assertThat(outline("SELECT a FROM t UNION SELECT x FROM u UNION SELECT p FROM v"))
        .isEqualTo("aggregate(a)[union[t, u, v]]");
  }
}
