package quern.rdd.scheduler;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.rdd.CloseableIterator;
import quern.rdd.Rdd;
import quern.rdd.SchedulerEvent;
import quern.rdd.TaskContext;
import quern.rdd.shuffle.MissingMapOutputException;

/** One try at one partition: its context, its iterator, and the verdict when it fails. */
final class Attempt<T> {
  static final int MAX_ATTEMPTS = 4;

  private final Job job;
  private final int stageId;
  private final Rdd<T> rdd;
  private final TaskContext task;
  private final long startNanos = System.nanoTime();
  private @Nullable CloseableIterator<T> elements;

  /** What follows an attempt. */
  enum Outcome {
    SUCCEEDED,
    RETRY,
    /** Lost map outputs must be computed before the retry. */
    RECOMPUTE_INPUT,
    /** The job has been stopped. */
    FAILED
  }

  Attempt(Job job, int stageId, Rdd<T> rdd, TaskContext task) {
    this.job = job;
    this.stageId = stageId;
    this.rdd = rdd;
    this.task = task;
  }

  TaskContext task() {
    return task;
  }

  /** The partition's elements, opened by the first call. */
  CloseableIterator<T> elements() {
    if (elements == null) {
      elements = rdd.iterator(rdd.partitions().get(task.partitionIndex()), task);
    }
    return elements;
  }

  /**
   * Frees the attempt's resources, reports it, and stops the job if its failure is final.
   *
   * @param thrown what the task threw, if anything
   * @param mayRetry asked after a failure; false if its effects cannot be undone
   */
  Outcome end(@Nullable Throwable thrown, BooleanSupplier mayRetry) {
    Throwable cause = thrown;
    try (task) {
      if (elements != null) {
        elements.close();
      }
    } catch (Throwable e) {
      cause = thrown == null ? e : thrown;
    }
    QuernException failure = cause == null ? null : describe(cause);
    job.events.accept(
        new SchedulerEvent.TaskEnded(
            job.id,
            stageId,
            task.partitionIndex(),
            task.attempt(),
            System.nanoTime() - startNanos,
            failure));
    if (failure == null) {
      return Outcome.SUCCEEDED;
    }
    if (failure.code().kind() == ErrorCode.Kind.TRANSIENT
        && task.attempt() + 1 < MAX_ATTEMPTS
        && mayRetry.getAsBoolean()) {
      return cause instanceof MissingMapOutputException ? Outcome.RECOMPUTE_INPUT : Outcome.RETRY;
    }
    job.stop.cancel(failure);
    return Outcome.FAILED;
  }

  private QuernException describe(Throwable cause) {
    if (cause instanceof QuernException known) {
      return known;
    }
    String problem = "Partition " + task.partitionIndex() + " of " + rdd + " failed: " + cause;
    if (cause instanceof OutOfMemoryError) {
      return new QuernException(ErrorCode.OUT_OF_MEMORY, problem, cause)
          .withHint("Give the JVM a larger heap, or lower the memory setting.");
    }
    ErrorCode code = cause instanceof Error ? ErrorCode.INTERNAL_ERROR : ErrorCode.TASK_FAILED;
    return new QuernException(code, problem, cause);
  }
}
