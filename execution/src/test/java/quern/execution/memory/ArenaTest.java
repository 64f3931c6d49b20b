package quern.execution.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import quern.rdd.memory.MemoryBudget;

class ArenaTest {
  private final MemoryBudget budget = new MemoryBudget(1 << 20);

  @Test
  void manyTasksLeaveLittleOfTheBudgetInFreedBlocks() {
    MemoryBudget shared = new MemoryBudget(64 << 20);
    IntStream.range(0, 64).forEach(task -> shared.admitTask());
    try (BufferPool blocks = new BufferPool(shared);
        Arena tasks = blocks.newArena()) {
      for (int task = 0; task < 64; task++) {
        Allocator own = tasks.newAllocator();
        Stream.generate(() -> own.allocate(16 << 10)).limit(64).toList().forEach(Buffer::close);
      }
      assertThat(shared.used()).isLessThan(shared.limit() / 8);
    }
  }

  @Test
  void sizeClassesCoverEachSizeWithLittleWaste() {
    for (long bytes : new long[] {257, 320, 321, 512, 513, 32768, 32769, 1L << 33}) {
      assertThat(SizeClasses.bytes(SizeClasses.of(bytes))).isBetween(bytes, bytes + bytes / 4);
    }
  }

  @Test
  void closingFreesWhatNobodyClosed() {
    try (BufferPool pool = new BufferPool(budget)) {
      Arena arena = pool.newArena();
      Buffer forgotten = arena.newAllocator().allocate(4096);
      assertThat(budget.used()).isBetween(4096L, 4096 + budget.limit() / 512);
      arena.close();
      assertThat(budget.used()).isZero();
      assertThatThrownBy(() -> forgotten.getLong(0)).hasMessageContaining("after its release");
    }
  }

  @Test
  void refusesMoreThanTheBudgetAndGoesOn() {
    try (BufferPool pool = new BufferPool(budget);
        Arena arena = pool.newArena()) {
      Allocator allocator = arena.newAllocator();
      assertThatThrownBy(() -> allocator.allocate(2 << 20)).hasMessageContaining("OUT_OF_MEMORY");
      assertThat(allocator.allocate(1 << 19).capacity()).isEqualTo(1 << 19);
    }
  }

  @Test
  void checksBoundsWithAssertionsOn() {
    try (BufferPool pool = new BufferPool(budget);
        Arena arena = pool.newArena()) {
      Buffer buffer = arena.newAllocator().allocate(256);
      assertThatThrownBy(() -> buffer.setLongAt(256 + Buffer.PADDING - 7, 0))
          .isInstanceOf(AssertionError.class);
      assertThatThrownBy(() -> buffer.getInt(-1)).isInstanceOf(AssertionError.class);
    }
  }
}
