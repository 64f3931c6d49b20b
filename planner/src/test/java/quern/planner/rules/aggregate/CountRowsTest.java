package quern.planner.rules.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import quern.planner.algebra.Plans;

class CountRowsTest {
  @Test
  void countsRowsForAColumnWithoutNulls() {
    assertThat(fired("SELECT a, count(n) FROM t GROUP BY a")).contains(CountRows.NAME);
  }

  @Test
  void keepsAnArgumentThatMayBeNullOrFail() {
    assertThat(fired("SELECT count(a) FROM t")).doesNotContain(CountRows.NAME);
    assertThat(fired("SELECT count(n * 2) FROM t")).doesNotContain(CountRows.NAME);
    assertThat(fired("SELECT count(m) FROM t LEFT JOIN u ON a < x")).doesNotContain(CountRows.NAME);
  }

  private static List<String> fired(String sql) {
    return Plans.optimize(sql).fired().get();
  }
}
