package quern.rdd.scheduler;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.rdd.Cancellation;
import quern.rdd.Dependency;
import quern.rdd.Pair;
import quern.rdd.PartitionFunction;
import quern.rdd.Rdd;
import quern.rdd.SchedulerEvent;
import quern.rdd.ShuffleDependency;
import quern.rdd.TaskContext;
import quern.rdd.memory.MemoryBudget;
import quern.rdd.shuffle.ShuffleStore;

/** One job: the order of its stages, and the lock and the stop switch that its tasks share. */
final class Job implements AutoCloseable {
  /** Guards the state of the job's stages and stream. */
  final ReentrantLock lock = new ReentrantLock();

  final int id;
  final Workers workers;
  final Consumer<SchedulerEvent> events;

  /** Thrown on cancelling and by the first failure that is not retried. Its reason is the job's. */
  final Cancellation stop = new Cancellation();

  private final Condition changed = lock.newCondition();
  private final ShuffleStore shuffles;
  private final MemoryBudget memory;
  private final List<Cancellation.Registration> registrations = new ArrayList<>();
  private final Map<Pair<Integer, Integer>, Integer> attempts = new ConcurrentHashMap<>();
  private final AtomicInteger stageIds = new AtomicInteger();
  private volatile @Nullable QuernException failure;

  Job(
      int id,
      Workers workers,
      ShuffleStore shuffles,
      MemoryBudget memory,
      Consumer<SchedulerEvent> events) {
    this.id = id;
    this.workers = workers;
    this.shuffles = shuffles;
    this.memory = memory;
    this.events = events;
  }

  void start(Rdd<?> rdd, List<Cancellation> switches) {
    events.accept(new SchedulerEvent.JobStarted(id, rdd));
    registrations.add(
        stop.onCancel(
            reason -> {
              failure = reason;
              update(() -> {});
            }));
    switches.forEach(outer -> registrations.add(outer.onCancel(stop::cancel)));
  }

  /** Runs the last stage, after those that it needs. */
  <T, U> List<U> results(Rdd<T> rdd, List<Integer> partitions, PartitionFunction<T, U> function) {
    Map<Integer, U> results = new HashMap<>();
    List<Integer> remaining = partitions.stream().distinct().toList();
    stop.check();
    while (!remaining.isEmpty()) {
      completeShuffles(parentShuffles(rdd));
      new Stage<>(this, rdd, function, results::put, result -> {}).run(remaining);
      remaining = remaining.stream().filter(p -> !results.containsKey(p)).toList();
    }
    return partitions.stream().map(results::get).toList();
  }

  /** Computes the missing map outputs of {@code targets}, ancestors first, without recursion. */
  void completeShuffles(List<ShuffleDependency<?, ?>> targets) {
    Deque<ShuffleDependency<?, ?>> pending = new ArrayDeque<>(targets);
    while (!pending.isEmpty()) {
      stop.check();
      ShuffleDependency<?, ?> shuffle = pending.element();
      List<Integer> missing = shuffles.missing(shuffle);
      if (missing.isEmpty()) {
        pending.pop();
        continue;
      }
      List<ShuffleDependency<?, ?>> parents = parentShuffles(shuffle.rdd());
      parents.removeIf(parent -> shuffles.missing(parent).isEmpty());
      if (parents.isEmpty()) {
        runMapTasks(shuffle, missing);
      }
      parents.forEach(pending::push);
    }
  }

  /** The shuffles that the stage ending in {@code last} reads. */
  static List<ShuffleDependency<?, ?>> parentShuffles(Rdd<?> last) {
    Set<ShuffleDependency<?, ?>> found = new LinkedHashSet<>();
    Set<Integer> visited = new HashSet<>();
    Queue<Rdd<?>> pending = new ArrayDeque<>(List.of(last));
    while (!pending.isEmpty()) {
      for (Dependency<?> dependency : pending.remove().dependencies()) {
        if (dependency instanceof ShuffleDependency<?, ?> shuffle) {
          found.add(shuffle);
        } else if (visited.add(dependency.rdd().id())) {
          pending.add(dependency.rdd());
        }
      }
    }
    return new ArrayList<>(found);
  }

  /** Announces a stage and returns its id. */
  int startStage(Rdd<?> rdd, List<Integer> partitions) {
    int stageId = stageIds.getAndIncrement();
    events.accept(new SchedulerEvent.StageStarted(id, stageId, rdd, partitions));
    return stageId;
  }

  <T> Attempt<T> newAttempt(int stageId, Rdd<T> rdd, int partition) {
    int number = attempts.merge(new Pair<>(rdd.id(), partition), 1, Integer::sum) - 1;
    return new Attempt<>(
        this, stageId, rdd, new TaskContext(partition, number, memory, stop, shuffles));
  }

  /** Changes the guarded state, and wakes whoever waits on it. */
  void update(Runnable change) {
    lock.lock();
    try {
      change.run();
      changed.signalAll();
    } finally {
      lock.unlock();
    }
  }

  /** Reads or changes the guarded state, and wakes nobody. */
  <R> R locked(Supplier<R> action) {
    lock.lock();
    try {
      return action.get();
    } finally {
      lock.unlock();
    }
  }

  /** Waits for {@code condition} of the guarded state. An interrupt cancels the job meanwhile. */
  void await(BooleanSupplier condition) {
    boolean interrupted = false;
    lock.lock();
    try {
      while (!condition.getAsBoolean()) {
        try {
          changed.await();
        } catch (InterruptedException e) {
          interrupted = true;
          stop.cancel(new QuernException(ErrorCode.CANCELLED, "The query was interrupted"));
        }
      }
    } finally {
      lock.unlock();
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    registrations.forEach(Cancellation.Registration::close);
    events.accept(new SchedulerEvent.JobEnded(id, failure));
  }

  private <K, V> void runMapTasks(ShuffleDependency<K, V> shuffle, List<Integer> partitions) {
    new Stage<Pair<K, V>, ShuffleStore.Pending>(
            this,
            shuffle.rdd(),
            (task, records) -> shuffles.write(shuffle, records, task),
            (partition, output) -> output.commit(),
            ShuffleStore.Pending::abort)
        .run(partitions);
  }
}
