package quern.rdd.memory;

import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import quern.error.ErrorCode;
import quern.error.QuernException;

/** One consumer's share of a {@link MemoryBudget}. Grow it before allocating. Thread-safe. */
public final class Reservation implements AutoCloseable {
  private final MemoryBudget budget;
  private final String name;
  private final boolean onHeap;
  private final AtomicLong size = new AtomicLong();

  Reservation(MemoryBudget budget, String name, boolean onHeap) {
    this.budget = budget;
    this.onHeap = onHeap;
    this.name = name;
  }

  /** Takes {@code bytes} more, or nothing if the budget lacks them even after reclaiming. */
  public boolean tryGrow(long bytes) {
    if (!budget.tryTake(nonNegative(bytes), onHeap)) {
      return false;
    }
    size.addAndGet(bytes);
    return true;
  }

  /** Takes {@code bytes} more, or fails with {@code OUT_OF_MEMORY}. */
  public void grow(long bytes) {
    if (!tryGrow(bytes)) {
      throw new QuernException(
              ErrorCode.OUT_OF_MEMORY,
              String.format(
                  Locale.ROOT,
                  "Not enough memory for %s: it holds %,d bytes and needs %,d more, but %,d of the"
                      + " budget of %,d are in use",
                  name,
                  size(),
                  bytes,
                  budget.used(),
                  budget.limit()))
          .withHint("Raise the memory setting.");
    }
  }

  /** Gives back {@code bytes}, or all that it holds if that is less. */
  public void shrink(long bytes) {
    long before = size.getAndAccumulate(nonNegative(bytes), (held, n) -> Math.max(0, held - n));
    budget.giveBack(Math.min(before, bytes), onHeap);
  }

  /** Grows or shrinks to {@code bytes}, for a consumer that one thread drives. */
  public void resize(long bytes) {
    long change = bytes - size();
    if (change > 0) {
      grow(change);
    } else {
      shrink(-change);
    }
  }

  public long size() {
    return size.get();
  }

  /** Gives back all that it holds. */
  @Override
  public void close() {
    budget.giveBack(size.getAndSet(0), onHeap);
  }

  private static long nonNegative(long bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("Negative size: " + bytes);
    }
    return bytes;
  }
}
