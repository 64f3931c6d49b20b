package quern.planner.rules.condition;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.planner.algebra.Plans.outline;

import org.junit.jupiter.api.Test;

class ConnectivesTest {
  @Test
  void movesNotInwards() {
    assertThat(outline("SELECT a FROM t WHERE NOT (a < 1 OR b IS NULL)"))
        .isEqualTo("filter(a >= 1, isnotnull(b))[t]");
  }

  @Test
  void factorsAJoinKeyOutOfOr() {
    assertThat(outline("SELECT a FROM t, u WHERE (a = x AND b = 1) OR (x = a AND y = 2)"))
        .isEqualTo("inner(a = x, (b = 1) OR (y = 2))[t, u]");
  }

  @Test
  void leavesAGuardedConjunctBehindItsGuard() {
    assertThat(outline("SELECT a FROM t WHERE (b > 0 AND a % b = 1) OR (b < 0 AND a % b = 1)"))
        .isEqualTo("filter(((b > 0) AND ((a % b) = 1)) OR ((b < 0) AND ((a % b) = 1)))[t]");
  }

  @Test
  void gathersEqualitiesOfOneColumn() {
    assertThat(outline("SELECT a FROM t WHERE a = 1 OR b = 5 OR a IN (2, 3)"))
        .isEqualTo("filter(a IN (1, 2, 3) OR (b = 5))[t]");
  }

  @Test
  void dropsRepeatsUnlessNonDeterministic() {
    assertThat(outline("SELECT a FROM t WHERE a > 1 AND 1 < a")).isEqualTo("filter(a > 1)[t]");
    assertThat(outline("SELECT a FROM t WHERE rand(1) < d AND rand(1) < d")).contains("< d, rand(");
  }
}
