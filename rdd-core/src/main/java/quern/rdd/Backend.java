package quern.rdd;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import quern.rdd.memory.MemoryBudget;
import quern.rdd.spill.SpillFolder;

/**
 * Where jobs run: in this process, or on a cluster. {@link RddContext} documents the methods, and
 * checks their arguments.
 *
 * <p>A back end computes partitions with {@link Rdd#iterator} inside {@link TaskContext#run}, and
 * carries the blocks of {@link ShuffleDependency#write} to its {@link ShuffleReader}.
 */
public interface Backend extends AutoCloseable {
  /** Makes a back end that reports to {@code events}. */
  @FunctionalInterface
  interface Factory {
    Backend open(
        int threads, MemoryBudget memory, SpillFolder spills, Consumer<SchedulerEvent> events);
  }

  <T, U> List<U> runJob(
      Rdd<T> rdd, List<Integer> partitions, PartitionFunction<T, U> function, JobInfo job);

  ShuffleStatistics runMapStage(ShuffleDependency<?, ?> shuffle, JobInfo job);

  <T> CloseableIterator<T> stream(Rdd<T> rdd, JobInfo job, Consumer<? super T> discard);

  /** Streams reference-counted values. Within a process they need only be released. */
  default <T> CloseableIterator<T> stream(Rdd<T> rdd, JobInfo job, ShuffleSerializer<T> values) {
    return stream(rdd, job, values::release);
  }

  /** The reference-counted values of each partition. */
  default <T> List<List<T>> collect(Rdd<T> rdd, JobInfo job, ShuffleSerializer<T> values) {
    List<Integer> all = IntStream.range(0, rdd.getNumPartitions()).boxed().toList();
    return runJob(rdd, all, (task, elements) -> elements.toList(), job);
  }

  /** Present if tasks run in other processes, or as if they did. */
  default Optional<Cluster> cluster() {
    return Optional.empty();
  }

  /**
   * A number that changes when a shuffle behind {@code rdd} is started over with other rows. An
   * action of several jobs can tell by it whether their results go together.
   */
  default long version(Rdd<?> rdd) {
    return 0;
  }

  /** Takes an id, as it is also called once the dependency has become unreachable. */
  void dropShuffle(int shuffleId);

  /** Frees the cached partitions of an RDD. */
  void dropCache(int rddId);

  /** How much of an RDD is cached, if the back end can tell. */
  default CacheUsage cacheUsage(int rddId) {
    return CacheUsage.NONE;
  }

  <T> Broadcast<T> broadcast(T value);

  @Override
  void close();
}
