package quern.rdd;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import quern.error.ErrorCode;
import quern.error.QuernException;

/** The reduce side of a shuffle. */
public final class ShuffledRdd<K, V> extends Rdd<Pair<K, V>> {
  private static final long serialVersionUID = 1L;

  private final ShuffleDependency<K, V> shuffle;
  private final int[] boundaries;
  private final List<Partition> partitions;

  /** One partition for each of the shuffle's. */
  public ShuffledRdd(ShuffleDependency<K, V> shuffle) {
    this(shuffle, IntStream.rangeClosed(0, shuffle.partitioner().numPartitions()).toArray());
  }

  /**
   * Partition i reads the reduce partitions from {@code boundaries[i]} up to, but excluding, {@code
   * boundaries[i + 1]}. The boundaries rise from 0 to the shuffle's partition count.
   */
  public ShuffledRdd(ShuffleDependency<K, V> shuffle, int[] boundaries) {
    super(shuffle.rdd().context(), List.of(shuffle));
    int count = boundaries.length - 1;
    int reducers = shuffle.partitioner().numPartitions();
    if (count < 1
        || boundaries[0] != 0
        || boundaries[count] != reducers
        || IntStream.range(0, count).anyMatch(i -> boundaries[i] >= boundaries[i + 1])) {
      throw new QuernException(
          ErrorCode.INVALID_ARGUMENT,
          "The boundaries " + Arrays.toString(boundaries) + " do not rise from 0 to " + reducers);
    }
    this.shuffle = shuffle;
    this.boundaries = boundaries.clone();
    this.partitions = Partition.range(count);
  }

  @Override
  public List<Partition> partitions() {
    return partitions;
  }

  @Override
  public Optional<Partitioner> partitioner() {
    return Optional.of(shuffle.partitioner()).filter(p -> p.numPartitions() == partitions.size());
  }

  @Override
  protected CloseableIterator<Pair<K, V>> compute(Partition partition, TaskContext task) {
    int index = partition.index();
    return shuffle.finishRead(
        task.shuffles().read(shuffle, boundaries[index], boundaries[index + 1], task));
  }
}
