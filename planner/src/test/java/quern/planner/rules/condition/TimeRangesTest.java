package quern.planner.rules.condition;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import quern.execution.type.Primitive;
import quern.planner.algebra.FakeTable;
import quern.planner.algebra.Outline;
import quern.planner.algebra.Plans;

class TimeRangesTest {
  private static final FakeTable TIMES =
      new FakeTable(
          "times",
          1000,
          FakeTable.column("d", 100).as(Primitive.DATE),
          FakeTable.column("t", 100).as(Primitive.TIMESTAMP));

  @Test
  void comparesTheBareColumn() {
    assertThat(plan("year(d) = 2024"))
        .isEqualTo(plan("d >= DATE '2024-01-01' AND d < DATE '2025-01-01'"));
    assertThat(plan("CAST(t AS DATE) <= DATE '2024-02-28'"))
        .isEqualTo(plan("t < TIMESTAMP '2024-02-29'"));
    assertThat(plan("date_trunc('QUARTER', d) >= TIMESTAMP '2024-01-01 00:00:01'"))
        .isEqualTo(plan("d >= DATE '2024-04-01'"));
  }

  @Test
  void keepsWhatIsNoRange() {
    assertThat(plan("month(d) = 2")).contains("month");
    assertThat(plan("year(d) <> 2024")).contains("year");
    assertThat(plan("year(d) < 2000000000")).contains("year");
  }

  private static String plan(String condition) {
    return Outline.of(
        Plans.optimize("SELECT * FROM times WHERE " + condition, List.of(TIMES), "").plan());
  }
}
