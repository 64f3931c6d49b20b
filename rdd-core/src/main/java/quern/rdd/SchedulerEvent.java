package quern.rdd;

import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.error.QuernException;

/** A step in the life of a job. Events come from any thread, so a listener is thread-safe. */
public sealed interface SchedulerEvent {
  int jobId();

  /** A job that computes {@code rdd} has begun. It is reported on the thread that asked for it. */
  record JobStarted(int jobId, Rdd<?> rdd, JobInfo info) implements SchedulerEvent {}

  /**
   * A stage is about to compute some partitions. {@link Lineage} gives its RDDs and the shuffles
   * that it reads.
   *
   * @param stageId unique within the job
   * @param rdd the stage's last
   * @param output the shuffle that it writes, or null for the stage that gives the job's result
   */
  record StageStarted(
      int jobId,
      int stageId,
      Rdd<?> rdd,
      List<Integer> partitions,
      @Nullable ShuffleDependency<?, ?> output)
      implements SchedulerEvent {}

  /**
   * One attempt at a partition has begun.
   *
   * @param context present if the attempt runs in this process. It is then reported from within, so
   *     that a test can fail it: at once by throwing, or at its end with {@link
   *     TaskContext#onCompletion}.
   */
  record TaskStarted(int jobId, TaskInfo task, @Nullable TaskContext context)
      implements SchedulerEvent {}

  /** One attempt at a partition has ended, {@code nanos} after it began. */
  record TaskEnded(
      int jobId, TaskInfo task, long nanos, TaskMetrics metrics, @Nullable QuernException failure)
      implements SchedulerEvent {}

  /** No task of the stage is running any more. */
  record StageEnded(int jobId, int stageId) implements SchedulerEvent {}

  /** No task of the job is running any more. */
  record JobEnded(int jobId, @Nullable QuernException failure) implements SchedulerEvent {}

  /**
   * Which attempt this is, and when and where it began.
   *
   * @param executor in this process, the name of the thread
   * @param locality how near it runs to its data, by Spark's names such as {@code PROCESS_LOCAL}
   */
  record TaskInfo(
      int stageId,
      int partition,
      int attempt,
      long startMillis,
      String executor,
      String locality) {}
}
