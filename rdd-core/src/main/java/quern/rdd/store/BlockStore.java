package quern.rdd.store;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import quern.rdd.memory.MemoryBudget;
import quern.rdd.memory.Reclaimer;
import quern.rdd.spill.SpillFolder;

/**
 * Decides which {@link BlockSet}s stay in memory. Together they keep to half of the budget, and
 * give up the rest too when another consumer needs it, the least recently used first. Thread-safe.
 */
public final class BlockStore implements Reclaimer, AutoCloseable {
  final MemoryBudget memory;
  final SpillFolder spills;

  // Every task adds and reads blocks, so only an eviction pays for finding the oldest.
  private final Set<BlockSet<?>> resident = ConcurrentHashMap.newKeySet();
  private final AtomicLong bytes = new AtomicLong();
  private final AtomicLong heapBytes = new AtomicLong();

  public BlockStore(MemoryBudget memory, SpillFolder spills) {
    this.memory = memory;
    this.spills = spills;
    memory.addReclaimer(this);
  }

  @Override
  public long reclaimableBytes() {
    return bytes.get();
  }

  @Override
  public boolean reclaim(boolean heapOnly) {
    BlockSet<?> victim = oldest(set -> !heapOnly || set.isOnHeap());
    if (victim != null) {
      victim.evict();
    }
    return victim != null;
  }

  @Override
  public void close() {
    memory.removeReclaimer(this);
  }

  /** The set holds its own lock. */
  void charge(BlockSet<?> set, long more, boolean isFirst) {
    if (isFirst) {
      resident.add(set);
    }
    count(set, more);
  }

  /** The set holds its own lock. */
  void discharge(BlockSet<?> set, long held) {
    count(set, -held);
    resident.remove(set);
  }

  /** Evicts sets until the store is within its share again, after {@code grown} has grown. */
  void keepToShare(BlockSet<?> grown) {
    while (isOver(reclaimableBytes(), memory.limit()) || isHeapOver()) {
      boolean heapOnly = isHeapOver();
      BlockSet<?> victim = oldest(set -> (!heapOnly || set.isOnHeap()) && set.yieldsTo(grown));
      if (victim == null) {
        return;
      }
      victim.evict();
    }
  }

  private boolean isHeapOver() {
    return isOver(heapBytes.get(), memory.heapLimit());
  }

  private static boolean isOver(long held, long limit) {
    return held > limit / 2;
  }

  /** Prefers a set that no other thread is writing out, but else waits for that thread. */
  private @Nullable BlockSet<?> oldest(Predicate<BlockSet<?>> fits) {
    BlockSet<?> oldest = null;
    BlockSet<?> busy = null;
    for (BlockSet<?> set : resident) {
      if (!fits.test(set)) {
        continue;
      }
      if (set.isBeingEvicted()) {
        busy = set;
      } else if (oldest == null || set.lastUsed() - oldest.lastUsed() < 0) {
        oldest = set;
      }
    }
    return oldest == null ? busy : oldest;
  }

  private void count(BlockSet<?> set, long change) {
    bytes.addAndGet(change);
    if (set.isOnHeap()) {
      heapBytes.addAndGet(change);
    }
  }
}
