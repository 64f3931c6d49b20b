package quern.planner.rules.join;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.planner.algebra.Plans.outline;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InnerToSemiTest {
  @Test
  void dropsRepeatsThatNoReaderSees() {
    assertThat(outline("SELECT DISTINCT b FROM t JOIN u ON a = x"))
        .isEqualTo("aggregate(b)[semi(a = x)[t, u]]");
    assertThat(outline("SELECT max(y) FROM t JOIN u ON a = x"))
        .isEqualTo("aggregate(max)[semi(a = x)[u, t]]");
    assertThat(outline("SELECT p FROM v WHERE q IN (SELECT b FROM t JOIN u ON a = x)"))
        .endsWith("[v, semi(a = x)[t, u]]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(b) FROM t JOIN u ON a = x",
        "SELECT DISTINCT b, y FROM t JOIN u ON a = x",
        "SELECT DISTINCT b + rand() FROM t JOIN u ON a = x",
        "SELECT DISTINCT b FROM (SELECT b FROM t JOIN u ON a = x LIMIT 5)",
        "SELECT b FROM t JOIN u ON a = x SEMI JOIN v ON b = p"
      })
  void keepsAJoinWhoseRepeatsOrColumnsCount(String sql) {
    assertThat(outline(sql)).contains("inner(a = x)");
  }
}
