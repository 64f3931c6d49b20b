package quern.rdd.memory;

import java.util.concurrent.atomic.AtomicLong;
import quern.error.ErrorCode;
import quern.error.QuernException;

/** A limit on the bytes that all consumers together may hold. Thread-safe. */
public final class MemoryBudget {
  private final long limit;
  private final AtomicLong used = new AtomicLong();

  public MemoryBudget(long limit) {
    if (limit < 0) {
      throw new QuernException(
          ErrorCode.INVALID_ARGUMENT, "A memory budget cannot be negative, but was " + limit);
    }
    this.limit = limit;
  }

  public long limit() {
    return limit;
  }

  /** The sum of all open reservations. */
  public long used() {
    return used.get();
  }

  /** Opens an empty reservation. {@code name} says, in an error, who ran out of memory. */
  public Reservation reserve(String name) {
    return new Reservation(this, name);
  }

  boolean tryTake(long bytes) {
    long before;
    do {
      before = used.get();
      if (bytes > limit - before) {
        return false;
      }
    } while (!used.compareAndSet(before, before + bytes));
    return true;
  }

  void giveBack(long bytes) {
    used.addAndGet(-bytes);
  }
}
