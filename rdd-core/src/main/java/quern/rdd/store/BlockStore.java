package quern.rdd.store;

import java.util.LinkedHashMap;
import java.util.Map;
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

  // Guarded by this, which a set may take while it holds its own lock, but not the reverse.
  private final Map<BlockSet<?>, Long> resident = new LinkedHashMap<>(16, 0.75f, true);
  private long bytes;
  private long heapBytes;

  public BlockStore(MemoryBudget memory, SpillFolder spills) {
    this.memory = memory;
    this.spills = spills;
    memory.addReclaimer(this);
  }

  @Override
  public synchronized long reclaimableBytes() {
    return bytes;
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

  synchronized void charge(BlockSet<?> set, long more) {
    resident.merge(set, more, Long::sum);
    count(set, more);
  }

  synchronized void discharge(BlockSet<?> set) {
    Long held = resident.remove(set);
    count(set, held == null ? 0 : -held);
  }

  synchronized void touch(BlockSet<?> set) {
    resident.computeIfPresent(set, (same, held) -> held);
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

  private synchronized boolean isHeapOver() {
    return isOver(heapBytes, memory.heapLimit());
  }

  private static boolean isOver(long held, long limit) {
    return held > limit / 2;
  }

  /** Prefers a set that no other thread is writing out, but else waits for that thread. */
  private synchronized @Nullable BlockSet<?> oldest(Predicate<BlockSet<?>> fits) {
    BlockSet<?> busy = null;
    for (BlockSet<?> set : resident.keySet()) {
      if (fits.test(set)) {
        if (!set.isBeingEvicted()) {
          return set;
        }
        busy = set;
      }
    }
    return busy;
  }

  private void count(BlockSet<?> set, long change) {
    bytes += change;
    heapBytes += set.isOnHeap() ? change : 0;
  }
}
