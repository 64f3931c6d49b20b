package quern.rdd;

import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.rdd.function.UserCode;

/** How every {@link Backend} reports what a task threw. */
public final class TaskFailures {
  private TaskFailures() {}

  /** For a job that has lost indeterminate rows, and cannot take back what it made of them. */
  public static QuernException unrepeatable() {
    return new QuernException(
            ErrorCode.UNREPEATABLE_ROWS_LOST,
            "Part of a shuffle was lost after its rows had been used, and they would not be the"
                + " same if computed again, as they are random or depend on an order that varies")
        .withHint("Discard what was read and run it again. Check the disk that holds `spill.dir`.");
  }

  /** An error whose code tells whether another attempt may succeed. */
  public static QuernException describe(Throwable thrown, Rdd<?> rdd, TaskContext task) {
    Throwable cause = thrown instanceof UserCode.CheckedFailure ? thrown.getCause() : thrown;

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
