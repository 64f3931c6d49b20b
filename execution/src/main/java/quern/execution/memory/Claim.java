package quern.execution.memory;

import java.util.function.LongSupplier;
import quern.rdd.memory.MemoryBudget;
import quern.rdd.memory.Reservation;

/**
 * Leave to hold so much memory at once. Whatever can spill asks before it grows, for the most that
 * it would then need, and spills when refused. All claims of a session together stay well below its
 * budget, so that the allocations which cannot spill, those of the batches in flight, succeed.
 */
public final class Claim implements AutoCloseable {
  /** Others' claims never refuse this part of the budget, so that every operator gets on. */
  private static final int ASSURED_PART = 128;

  /** Nothing is granted once memory that no claim covers has left less than this part. */
  private static final int SPARE_PART = 8;

  private final MemoryBudget budget;
  private final Reservation granted;
  private final LongSupplier share;

  Claim(MemoryBudget budget, Reservation granted, LongSupplier share) {
    this.budget = budget;
    this.granted = granted;
    this.share = share;
  }

  /** Grows to {@code bytes} if it is smaller and may, and says whether it now has them. */
  public boolean covers(long bytes) {
    long more = bytes - granted.size();
    if (more <= 0) {
      return true;
    }
    return bytes <= share.getAsLong()
        && ((hasRoomFor(more) && granted.tryGrow(more)) || bytes <= budget.limit() / ASSURED_PART);
  }

  /** Gives back all but {@code bytes}. */
  public void shrinkTo(long bytes) {
    granted.shrink(Math.max(0, granted.size() - bytes));
  }

  /** Gives back everything. The claim may grow again afterwards. */
  @Override
  public void close() {
    granted.close();
  }

  private boolean hasRoomFor(long more) {
    long needed = more + budget.limit() / SPARE_PART;
    return budget.limit() - budget.used() >= needed || budget.available() >= needed;
  }
}
