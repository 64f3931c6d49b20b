package quern.rdd;

import java.util.List;
import java.util.function.Consumer;
import quern.rdd.memory.MemoryBudget;

/**
 * Where jobs run: in this process, or on a cluster. {@link RddContext} documents the methods, and
 * checks their arguments.
 */
public interface Backend extends AutoCloseable {
  /** Makes a back end that reports to {@code events}. */
  @FunctionalInterface
  interface Factory {
    Backend open(int threads, MemoryBudget memory, Consumer<SchedulerEvent> events);
  }

  <T, U> List<U> runJob(
      Rdd<T> rdd,
      List<Integer> partitions,
      PartitionFunction<T, U> function,
      Cancellation cancellation);

  ShuffleStatistics runMapStage(ShuffleDependency<?, ?> shuffle, Cancellation cancellation);

  <T> CloseableIterator<T> stream(
      Rdd<T> rdd, Cancellation cancellation, Consumer<? super T> discard);

  void dropShuffle(ShuffleDependency<?, ?> shuffle);

  <T> Broadcast<T> broadcast(T value);

  @Override
  void close();
}
