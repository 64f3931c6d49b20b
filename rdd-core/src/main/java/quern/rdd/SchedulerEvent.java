package quern.rdd;

import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.error.QuernException;

/** A step in the life of a job. Events come from any thread, so a listener is thread-safe. */
public sealed interface SchedulerEvent {
  int jobId();

  /** A job that computes {@code rdd} has begun. */
  record JobStarted(int jobId, Rdd<?> rdd) implements SchedulerEvent {}

  /** A stage whose last RDD is {@code rdd} is about to compute {@code partitions}. */
  record StageStarted(int jobId, int stageId, Rdd<?> rdd, List<Integer> partitions)
      implements SchedulerEvent {}

  /** One attempt at a partition has ended. */
  record TaskEnded(
      int jobId,
      int stageId,
      int partition,
      int attempt,
      long nanos,
      @Nullable QuernException failure)
      implements SchedulerEvent {}

  /** No task of the stage is running any more. */
  record StageEnded(int jobId, int stageId) implements SchedulerEvent {}

  /** No task of the job is running any more. */
  record JobEnded(int jobId, @Nullable QuernException failure) implements SchedulerEvent {}
}
