package quern.planner.rules.join;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.planner.algebra.Plans.outline;

import org.junit.jupiter.api.Test;

class AntiJoinRulesTest {
  @Test
  void findsTheAntiJoinInATestForPadding() {
    assertThat(outline("SELECT a FROM t LEFT JOIN u ON a = x WHERE x IS NULL"))
        .isEqualTo("anti(a = x)[t, u]");
    assertThat(outline("SELECT a FROM t LEFT JOIN u ON a = x WHERE m IS NULL"))
        .isEqualTo("anti(a = x)[t, u]");
  }

  @Test
  void keepsALeftJoinWhoseMatchesMayBeNull() {
    assertThat(outline("SELECT a FROM t LEFT JOIN u ON a = x WHERE y IS NULL"))
        .contains("left(a = x)");
    assertThat(outline("SELECT a FROM t LEFT JOIN u ON a <=> x WHERE x IS NULL"))
        .contains("left(a <=> x)");
  }

  @Test
  void makesAPlainAntiJoinOfNotInWithoutNulls() {
    assertThat(outline("SELECT a FROM t WHERE n NOT IN (SELECT m FROM u)"))
        .isEqualTo("anti(n = m)[t, u]");
  }

  @Test
  void keepsNotInThatANullCanReach() {
    assertThat(outline("SELECT a FROM t WHERE a NOT IN (SELECT m FROM u)"))
        .isEqualTo("markjoin[t, u]");
    assertThat(outline("SELECT a FROM t WHERE n NOT IN (SELECT x FROM u)"))
        .isEqualTo("markjoin[t, u]");
  }
}
