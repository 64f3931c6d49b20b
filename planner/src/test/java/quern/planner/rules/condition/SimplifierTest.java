package quern.planner.rules.condition;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.planner.algebra.Plans.outline;

import org.junit.jupiter.api.Test;

class SimplifierTest {
  @Test
  void foldsConstants() {
    assertThat(outline("SELECT a + (2 * 3) FROM t")).isEqualTo("project(a + 6)[t]");
  }

  @Test
  void leavesAnErrorForTheRowThatReachesIt() {
    assertThat(outline("SELECT CASE WHEN a > 0 THEN 1 DIV 0 END FROM t")).contains("1 DIV 0");
  }

  @Test
  void leavesNonDeterministicCalls() {
    assertThat(outline("SELECT rand() FROM t")).contains("rand(");
  }

  @Test
  void dropsBranchesThatAreNeverTaken() {
    assertThat(outline("SELECT CASE WHEN 1 > 2 THEN n WHEN 2 > 1 THEN a + 1 ELSE b END FROM t"))
        .isEqualTo("project(a + 1)[t]");
    assertThat(outline("SELECT CASE WHEN 1 > 2 THEN n END FROM t")).isEqualTo("project(NULL)[t]");
  }

  @Test
  void usesColumnsWithoutNulls() {
    assertThat(outline("SELECT a FROM t WHERE n IS NOT NULL")).isEqualTo("t");
    assertThat(outline("SELECT a FROM t WHERE n IS NULL")).isEqualTo("empty");
    assertThat(outline("SELECT coalesce(NULL, a, n, b) FROM t"))
        .isEqualTo("project(coalesce(a, n))[t]");
  }

  @Test
  void keepsTheNullTestOfWhatCanBeNullOrFail() {
    assertThat(outline("SELECT a FROM t WHERE a IS NULL")).isEqualTo("filter(isnull(a))[t]");
    assertThat(outline("SELECT n + n IS NULL FROM t")).isEqualTo("project(isnull(n + n))[t]");
    assertThat(outline("SELECT a FROM t LEFT JOIN u ON a = x WHERE m IS NULL OR a = 1"))
        .contains("isnull(m)");
  }

  @Test
  void takesNullForFalseOnlyInACondition() {
    assertThat(outline("SELECT a FROM t WHERE a = NULL")).isEqualTo("empty");
    assertThat(outline("SELECT a = NULL FROM t")).isEqualTo("project(NULL)[t]");
    assertThat(outline("SELECT a FROM t WHERE a <=> n")).isEqualTo("filter(a = n)[t]");
    assertThat(outline("SELECT a <=> n FROM t")).isEqualTo("project(a <=> n)[t]");
    assertThat(outline("SELECT a FROM t WHERE a <=> b")).isEqualTo("filter(a <=> b)[t]");
  }

  @Test
  void canBeSwitchedOff() {
    assertThat(outline("SELECT a FROM t WHERE n IS NOT NULL", "simplify"))
        .isEqualTo("filter(isnotnull(n))[t]");
  }
}
