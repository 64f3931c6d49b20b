package quern.execution.user;

import quern.execution.ExecContext;
import quern.execution.memory.Allocator;
import quern.rdd.memory.MemoryBudget;
import quern.rdd.memory.Reservation;

/** Counts an operator's Java objects against the budget, and as memory that makes it spill. */
final class HeapCharge implements AutoCloseable {
  /** Operators hold at most this part of the budget before they spill. */
  private static final int PART_HELD = 4;

  private final Reservation reservation;
  private final Allocator allocator;

  /** What a byte counts for, which is more where the heap is much smaller than the budget. */
  private final long weight;

  private long charged;

  HeapCharge(String name, ExecContext context) {
    MemoryBudget budget = context.task().memory();
    this.reservation = budget.reserveHeap(name);
    this.allocator = context.allocator();
    this.weight = Math.max(1, budget.limit() / PART_HELD / Math.max(1, budget.heapLimit()));
    context.task().onCompletion(reservation::close);
  }

  /** Fails with {@code OUT_OF_MEMORY} if the budget lacks so much. */
  void resize(long bytes) {
    reservation.resize(bytes);
    allocator.charge(weight * bytes - charged);
    charged = weight * bytes;
  }

  @Override
  public void close() {
    resize(0);
  }
}
