package quern.rdd;

import java.util.function.Supplier;

/** How a {@link Backend} gives its tasks the partitions of persisted RDDs. */
public interface PartitionCache {
  /** The stored elements, which {@code compute} gives if they are not stored yet. */
  <T> CloseableIterator<T> read(
      Rdd<T> rdd, int partition, TaskContext task, Supplier<CloseableIterator<T>> compute);
}
