package quern.rdd;

/** How a {@link Backend} gives its tasks the output of finished map stages. */
@FunctionalInterface
public interface ShuffleReader {
  /**
   * The blocks that {@link ShuffleDependency#write} gave, ordered by reduce partition, then by map
   * partition, then as they were written. The caller gets a reference to each block that it takes.
   */
  CloseableIterator<Object> read(
      ShuffleDependency<?, ?> shuffle, ShuffleRange range, TaskContext task);
}
