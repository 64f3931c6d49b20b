package quern.planner.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.planner.algebra.Plans.outline;

import org.junit.jupiter.api.Test;

class PushLimitTest {
  @Test
  void makesATopNOfASortInside() {
    assertThat(outline("SELECT a + 1 FROM (SELECT a FROM t ORDER BY b) LIMIT 3"))
        .isEqualTo("project(a + 1)[sort(b)limit(0, 3)[t]]");
  }

  @Test
  void addsUpNestedLimits() {
    assertThat(outline("SELECT a FROM (SELECT a FROM t LIMIT 10 OFFSET 2) LIMIT 5 OFFSET 7"))
        .isEqualTo("limit(9, 3)[t]");
  }

  @Test
  void limitsTheKeptSideOfALeftJoin() {
    assertThat(outline("SELECT a, y FROM t LEFT JOIN u ON a = x LIMIT 3 OFFSET 1"))
        .isEqualTo("limit(1, 3)[left(a = x)[limit(0, 4)[t], u]]");
  }

  @Test
  void staysAboveAJoinThatDropsRowsOrDecidesTheOrder() {
    assertThat(outline("SELECT a FROM t JOIN u ON a = x LIMIT 3"))
        .isEqualTo("limit(0, 3)[inner(a = x)[t, u]]");
    assertThat(outline("SELECT * FROM t LEFT JOIN u ON a = x ORDER BY y LIMIT 3"))
        .isEqualTo("sort(y)limit(0, 3)[left(a = x)[t, u]]");
  }
}
