package quern.rdd.store;

import java.util.Map;
import java.util.WeakHashMap;
import quern.rdd.Lineage;
import quern.rdd.Rdd;
import quern.rdd.ShuffleDependency;

/**
 * When shuffles were started over with other rows, on a clock that ticks only then. Whatever is
 * computed carries the time at which its inputs were last checked, and is stale once a shuffle in
 * its lineage has a later one. So no job need know of another that reads the same. Thread-safe.
 */
public final class Restarts {
  /** Guarded by this. An entry outlasts its shuffle's output, as what was made from that may. */
  private final Map<ShuffleDependency<?, ?>, Long> times = new WeakHashMap<>();

  private volatile long now;

  public long now() {
    return now;
  }

  /** Whether what was computed of {@code rdd} as of that time is stale. */
  public boolean since(long asOf, Rdd<?> rdd) {
    return now > asOf && latest(rdd) > asOf;
  }

  /** The time of the last restart in the lineage of {@code rdd}, or 0. */
  public synchronized long latest(Rdd<?> rdd) {
    return now == 0
        ? 0
        : Lineage.allShuffles(rdd).stream()
            .mapToLong(shuffle -> times.getOrDefault(shuffle, 0L))
            .max()
            .orElse(0);
  }

  /** Notes that a shuffle is being written, and says whether this is the first time. */
  synchronized boolean begin(ShuffleDependency<?, ?> shuffle) {
    return times.putIfAbsent(shuffle, 0L) == null;
  }

  /** Notes a restart, and returns its time. */
  synchronized long record(ShuffleDependency<?, ?> shuffle) {
    long next = now + 1;
    times.put(shuffle, next);
    now = next;
    return next;
  }
}
