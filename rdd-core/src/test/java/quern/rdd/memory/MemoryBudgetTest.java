package quern.rdd.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
  private final MemoryBudget budget = new MemoryBudget(100);

  @Test
  void reservationsShareTheLimit() {
    try (Reservation sort = budget.reserve("sort");
        Reservation join = budget.reserve("join")) {
      sort.grow(60);
      assertThat(join.tryGrow(41)).isFalse();
      assertThat(join.tryGrow(Long.MAX_VALUE)).isFalse();
      assertThat(join.tryGrow(40)).isTrue();
      assertThatThrownBy(() -> join.grow(1))
          .hasMessageContainingAll("OUT_OF_MEMORY", "join", "100");
      sort.resize(10);
      join.shrink(1000);
      assertThat(budget.used()).isEqualTo(10);
    }
    assertThat(budget.used()).isZero();
  }
}
