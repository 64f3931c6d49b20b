package quern.planner.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.planner.algebra.Plans.outline;

import org.junit.jupiter.api.Test;

class NeedlessNodesTest {
  @Test
  void dropsASortWhoseOrderIsLost() {
    assertThat(outline("SELECT max(a) FROM (SELECT a FROM t ORDER BY b)"))
        .isEqualTo("aggregate(max)[t]");
    assertThat(outline("SELECT a FROM (SELECT a FROM t ORDER BY b) JOIN u ON a = x"))
        .isEqualTo("inner(a = x)[t, u]");
  }

  @Test
  void keepsASortThatPicksRowsOrShows() {
    assertThat(outline("SELECT max(a) FROM (SELECT a FROM t ORDER BY b LIMIT 2)"))
        .contains("sort(b)");
    assertThat(outline("SELECT collect_list(a) FROM (SELECT a FROM t ORDER BY b)"))
        .contains("sort(b)");
  }

  @Test
  void dropsALeftJoinThatChangesNothing() {
    assertThat(outline("SELECT a FROM t LEFT JOIN (SELECT x, max(y) FROM u GROUP BY x) ON a = x"))
        .isEqualTo("t");
  }

  @Test
  void keepsAJoinThatMayRepeatOrDropRows() {
    assertThat(outline("SELECT a FROM t LEFT JOIN (SELECT DISTINCT x, y FROM u) ON a = x"))
        .contains("left(");
    assertThat(outline("SELECT a FROM t JOIN (SELECT DISTINCT x FROM u) ON a = x"))
        .contains("inner(");
  }

  @Test
  void dropsADistinctOfUniqueRows() {
    assertThat(outline("SELECT DISTINCT a, count(*) FROM t GROUP BY a"))
        .isEqualTo("aggregate(a, count)[t]");
  }

  @Test
  void keepsADistinctOfPartOfAKey() {
    assertThat(outline("SELECT DISTINCT a, count(*) FROM t GROUP BY a, b"))
        .contains(")[aggregate(a, b, count)[t]]");
  }
}
