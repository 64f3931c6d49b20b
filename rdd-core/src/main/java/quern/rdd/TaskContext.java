package quern.rdd;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import quern.rdd.memory.MemoryBudget;

/**
 * What one attempt at one partition knows of its surroundings. A task may move from thread to
 * thread between elements, but runs on one at a time.
 */
public final class TaskContext implements AutoCloseable {
  private final int partitionIndex;
  private final int attempt;
  private final MemoryBudget memory;
  private final Cancellation cancellation;
  private final @Nullable ShuffleReader shuffles;
  private final Deque<Runnable> completions = new ArrayDeque<>();

  /** For a {@link Backend}. */
  public TaskContext(
      int partitionIndex,
      int attempt,
      MemoryBudget memory,
      Cancellation cancellation,
      @Nullable ShuffleReader shuffles) {
    this.partitionIndex = partitionIndex;
    this.attempt = attempt;
    this.memory = memory;
    this.cancellation = cancellation;
    this.shuffles = shuffles;
  }

  /** A task outside any job, which the caller closes. It is partition 0 and reads no shuffle. */
  public static TaskContext standalone(MemoryBudget memory) {
    return standalone(memory, new Cancellation());
  }

  /** As {@link #standalone(MemoryBudget)}, for work that can be cancelled. */
  public static TaskContext standalone(MemoryBudget memory, Cancellation cancellation) {
    return new TaskContext(0, 0, memory, cancellation, null);
  }

  /** The partition of the stage's last RDD. Below a union, an RDD's own index differs. */
  public int partitionIndex() {
    return partitionIndex;
  }

  /** 0 for the first try, 1 for the first retry, and so on. */
  public int attempt() {
    return attempt;
  }

  public MemoryBudget memory() {
    return memory;
  }

  /** Throws if the job was cancelled or has failed. Cheap: every long loop calls it. */
  public void checkCancelled() {
    cancellation.check();
  }

  /** Runs {@code action} when the attempt ends, however it ends; the latest added runs first. */
  public void onCompletion(Runnable action) {
    completions.push(action);
  }

  /** Ends the attempt. Runs every completion action, then throws the first failure among them. */
  @Override
  public void close() {
    RuntimeException failure = null;
    while (!completions.isEmpty()) {
      try {
        completions.pop().run();
      } catch (RuntimeException e) {
        failure = failure == null ? e : failure;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  ShuffleReader shuffles() {
    return requireNonNull(shuffles, "Only a task of a job can read a shuffle");
  }
}
