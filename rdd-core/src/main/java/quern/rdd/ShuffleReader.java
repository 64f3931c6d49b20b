package quern.rdd;

/** How a {@link Backend} gives its tasks the output of finished map stages. */
public interface ShuffleReader {
  /**
   * The records of the reduce partitions {@code from} (inclusive) to {@code to} (exclusive),
   * ordered by reduce partition, then by map partition, then as they were written.
   */
  <K, V> CloseableIterator<Pair<K, V>> read(
      ShuffleDependency<K, V> shuffle, int from, int to, TaskContext task);
}
