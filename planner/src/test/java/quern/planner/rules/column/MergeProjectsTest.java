package quern.planner.rules.column;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.planner.algebra.Plans.outline;

import org.junit.jupiter.api.Test;

class MergeProjectsTest {
  @Test
  void inlinesWhatIsUsedOnce() {
    assertThat(outline("SELECT c * 2 FROM (SELECT a + 1 AS c FROM t)"))
        .isEqualTo("project((a + 1) * 2)[t]");
  }

  @Test
  void computesOnceWhatIsUsedTwice() {
    assertThat(outline("SELECT c * c FROM (SELECT a + 1 AS c FROM t)"))
        .isEqualTo("project(c * c)[project(a + 1)[t]]");
  }

  @Test
  void keepsANonDeterministicCallOnEveryRow() {
    assertThat(outline("SELECT if(a > 1, r, d) FROM (SELECT a, d, rand(1) AS r FROM t)"))
        .contains("[project(rand(");
  }
}
