package quern.planner.rules.condition;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.planner.algebra.Plans.outline;

import org.junit.jupiter.api.Test;

class ImpliedFiltersTest {
  @Test
  void carriesATestAlongAChainOfKeys() {
    assertThat(outline("SELECT a FROM t JOIN u ON a = x JOIN v ON x = p WHERE a < 5"))
        .isEqualTo(
            "inner(x = p)[inner(a = x)[filter(a < 5)[t], filter(x < 5)[u]], filter(p < 5)[v]]");
    assertThat(outline("SELECT a FROM t JOIN u ON a = x WHERE x IN (1, 2)"))
        .isEqualTo("inner(a = x)[filter(a IN (1, 2))[t], filter(x IN (1, 2))[u]]");
  }

  @Test
  void carriesNothingToRowsThatStayUnmatched() {
    assertThat(outline("SELECT a FROM t LEFT JOIN u ON a = x AND x < 5"))
        .isEqualTo("left(a = x)[t, filter(x < 5)[u]]");
    assertThat(outline("SELECT a FROM t ANTI JOIN u ON a = x AND x < 5"))
        .isEqualTo("anti(a = x)[t, filter(x < 5)[u]]");
  }

  @Test
  void carriesNothingAcrossKeysThatMatchNull() {
    assertThat(outline("SELECT a FROM t LEFT JOIN u ON a = x AND x < 5 JOIN v ON x <=> q"))
        .doesNotContain("q < 5");
  }

  @Test
  void filtersEachTableThatEveryBranchTests() {
    assertThat(outline("SELECT a FROM t, u WHERE a = x AND (b = 1 AND y = 2 OR b = 3 AND y = 4)"))
        .contains("[filter(b IN (1, 3))[t], filter(y IN (2, 4))[u]]");
    assertThat(outline("SELECT a FROM t, u WHERE a = x AND (b = 1 AND y = 2 OR b = 3)"))
        .contains("[filter(b IN (1, 3))[t], u]");
  }

  @Test
  void takesNothingThatCanFailOutOfAnOr() {
    assertThat(
            outline("SELECT a FROM t, u WHERE a = x AND (y = 1 AND b * b = 4 OR y = 2 AND b = 3)"))
        .contains("[t, filter(y IN (1, 2))[u]]");
  }

  @Test
  void canBeSwitchedOff() {
    assertThat(outline("SELECT a FROM t JOIN u ON a = x WHERE a < 5", "transitive-predicates"))
        .isEqualTo("inner(a = x)[filter(a < 5)[t], u]");
  }
}
