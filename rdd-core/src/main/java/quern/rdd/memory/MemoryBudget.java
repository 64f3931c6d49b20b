package quern.rdd.memory;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import quern.error.ErrorCode;
import quern.error.QuernException;

/**
 * A limit on the bytes that all consumers together may hold. Before it refuses a reservation, it
 * takes memory back from its {@link Reclaimer}s, so a consumer must hold no lock that freeing
 * another's memory needs. Thread-safe.
 */
public final class MemoryBudget {
  private final long limit;
  private final long heapLimit;
  private final AtomicLong used = new AtomicLong();
  private final AtomicLong heapUsed = new AtomicLong();
  private final AtomicInteger tasks = new AtomicInteger();
  private final List<Reclaimer> reclaimers = new CopyOnWriteArrayList<>();
  private final Set<Thread> spilling = ConcurrentHashMap.newKeySet();

  public MemoryBudget(long limit) {
    if (limit < 0) {
      throw new QuernException(
          ErrorCode.INVALID_ARGUMENT, "A memory budget cannot be negative, but was " + limit);
    }
    this.limit = limit;
    this.heapLimit = Math.min(limit, Runtime.getRuntime().maxMemory() / 2);
  }

  public long limit() {
    return limit;
  }

  /** The part of the limit that may be on the Java heap, half of which is left to the host. */
  public long heapLimit() {
    return heapLimit;
  }

  /** The sum of all open reservations. */
  public long used() {
    return used.get();
  }

  /** About how much a reservation could get now: what is free, and what can be reclaimed. */
  public long available() {
    long reclaimable = reclaimers.stream().mapToLong(Reclaimer::reclaimableBytes).sum();
    return limit - Math.max(0, used() - reclaimable);
  }

  /** One running task's part of the limit. It costs a volatile read, and changes as tasks come. */
  public long fairShare() {
    return limit / Math.max(1, tasks.get());
  }

  /** One running task's part of {@link #heapLimit}. */
  public long fairHeapShare() {
    return heapLimit / Math.max(1, tasks.get());
  }

  /** Counts a task as running until the result is run. */
  public Runnable admitTask() {
    tasks.incrementAndGet();
    return tasks::decrementAndGet;
  }

  /** Opens an empty reservation. {@code name} says, in an error, who ran out of memory. */
  public Reservation reserve(String name) {
    return new Reservation(this, name, false);
  }

  /** As {@link #reserve}, for Java objects, which also count against {@link #heapLimit}. */
  public Reservation reserveHeap(String name) {
    return new Reservation(this, name, true);
  }

  public void addReclaimer(Reclaimer reclaimer) {
    reclaimers.add(reclaimer);
  }

  public void removeReclaimer(Reclaimer reclaimer) {
    reclaimers.remove(reclaimer);
  }

  /** Runs a reclaimer's {@code spill}, in which a reservation must not start a second one. */
  public void withoutReclaiming(Runnable spill) {
    boolean outermost = spilling.add(Thread.currentThread());
    try {
      spill.run();
    } finally {
      if (outermost) {
        spilling.remove(Thread.currentThread());
      }
    }
  }

  boolean tryTake(long bytes, boolean onHeap) {
    if (onHeap && !take(heapUsed, heapLimit, bytes, true)) {
      return false;
    }
    boolean taken = false;
    try {
      taken = take(used, limit, bytes, false);
      return taken;
    } finally {
      if (onHeap && !taken) {
        heapUsed.addAndGet(-bytes);
      }
    }
  }

  void giveBack(long bytes, boolean onHeap) {
    used.addAndGet(-bytes);
    if (onHeap) {
      heapUsed.addAndGet(-bytes);
    }
  }

  private boolean take(AtomicLong counter, long most, long bytes, boolean heapOnly) {
    while (!add(counter, most, bytes)) {
      if (bytes > most || !reclaim(heapOnly)) {
        // Another thread may have reclaimed the last of it.
        return add(counter, most, bytes);
      }
    }
    return true;
  }

  private static boolean add(AtomicLong counter, long most, long bytes) {
    long before;
    do {
      before = counter.get();
      if (bytes > most - before) {
        return false;
      }
    } while (!counter.compareAndSet(before, before + bytes));
    return true;
  }

  private boolean reclaim(boolean heapOnly) {
    return !spilling.contains(Thread.currentThread())
        && reclaimers.stream().anyMatch(reclaimer -> reclaimer.reclaim(heapOnly));
  }
}
