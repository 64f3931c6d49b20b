package quern.rdd.scheduler;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.rdd.Backend;
import quern.rdd.Broadcast;
import quern.rdd.Cancellation;
import quern.rdd.CloseableIterator;
import quern.rdd.PartitionFunction;
import quern.rdd.Rdd;
import quern.rdd.SchedulerEvent;
import quern.rdd.ShuffleDependency;
import quern.rdd.ShuffleStatistics;
import quern.rdd.memory.MemoryBudget;
import quern.rdd.shuffle.ShuffleStore;

/**
 * Runs tasks on a pool of daemon threads. There is no scheduler thread: the caller's thread drives
 * its own {@link Job} from stage to stage.
 */
public final class LocalBackend implements Backend {
  private final Workers workers;
  private final ShuffleStore shuffles;
  private final MemoryBudget memory;
  private final Consumer<SchedulerEvent> events;
  private final AtomicInteger jobIds = new AtomicInteger();
  private final Cancellation shutdown = new Cancellation();
  private final Set<ResultStream<?>> openStreams = ConcurrentHashMap.newKeySet();

  private record SharedValue<T>(T value) implements Broadcast<T> {}

  public LocalBackend(int threads, MemoryBudget memory, Consumer<SchedulerEvent> events) {
    this.workers = new Workers(threads);
    this.shuffles = new ShuffleStore(memory);
    this.memory = memory;
    this.events = events;
  }

  @Override
  public <T, U> List<U> runJob(
      Rdd<T> rdd,
      List<Integer> partitions,
      PartitionFunction<T, U> function,
      Cancellation cancellation) {
    return run(rdd, cancellation, job -> job.results(rdd, partitions, function));
  }

  @Override
  public ShuffleStatistics runMapStage(ShuffleDependency<?, ?> shuffle, Cancellation cancellation) {
    return run(
        shuffle.rdd(),
        cancellation,
        job -> {
          job.completeShuffles(List.of(shuffle));
          return shuffles.statistics(shuffle);
        });
  }

  @Override
  public <T> CloseableIterator<T> stream(
      Rdd<T> rdd, Cancellation cancellation, Consumer<? super T> discard) {
    ResultStream<T> stream =
        new ResultStream<>(newJob(rdd, cancellation), rdd, discard, openStreams::remove);
    openStreams.add(stream);
    stream.start();
    return stream;
  }

  @Override
  public void dropShuffle(ShuffleDependency<?, ?> shuffle) {
    shuffles.drop(shuffle);
  }

  /** Frees the output of one map task, as if it were lost. */
  void dropMapOutput(ShuffleDependency<?, ?> shuffle, int mapPartition) {
    shuffles.drop(shuffle, mapPartition);
  }

  @Override
  public <T> Broadcast<T> broadcast(T value) {
    return new SharedValue<>(value);
  }

  @Override
  public void close() {
    workers.checkNotWorker("close its session");
    shutdown.cancel(new QuernException(ErrorCode.ALREADY_CLOSED, "The session is closed"));
    openStreams.forEach(ResultStream::close);
    workers.close();
    shuffles.dropAll();
  }

  private <R> R run(Rdd<?> rdd, Cancellation cancellation, Function<Job, R> body) {
    try (Job job = newJob(rdd, cancellation)) {
      return body.apply(job);
    }
  }

  private Job newJob(Rdd<?> rdd, Cancellation cancellation) {
    workers.checkNotWorker("start a job in its own session");
    shutdown.check();
    Job job = new Job(jobIds.getAndIncrement(), workers, shuffles, memory, events);
    job.start(rdd, List.of(cancellation, shutdown));
    return job;
  }
}
