package quern.execution;

import quern.execution.memory.Allocator;
import quern.execution.memory.Claim;
import quern.rdd.TaskContext;

/** What an operator or kernel may use while it runs in one task. */
public record ExecContext(QuerySettings settings, Allocator allocator, TaskContext task) {
  private static final long MOST_BATCH_BYTES = 64 << 20;

  public int batchRows() {
    return settings.batchRows();
  }

  /** The size at which a batch of wide rows is full, however few they are. */
  public long batchBytes() {
    return Math.min(MOST_BATCH_BYTES, task.memory().fairShare() / 64);
  }

  /** How many of {@code rows}, which take {@code bytes} together, make a batch. */
  public int batchRows(long rows, long bytes) {
    return (int)
        Math.max(1, Math.min(batchRows(), (double) rows * batchBytes() / Math.max(1, bytes)));
  }

  public void checkCancelled() {
    task.checkCancelled();
  }

  /** The most that one operator should hold now. A task often has two that hold data. */
  public long share() {
    return Math.min(settings.operatorBytes(), task.memory().fairShare() / 2);
  }

  /** An empty claim, which ends with the task unless it is closed before. */
  public Claim newClaim() {
    Claim claim = allocator.newClaim(this::share);
    task.onCompletion(claim::close);
    return claim;
  }

  /** The same context with an allocator that counts only what is made through it. */
  public ExecContext child() {
    return new ExecContext(settings, allocator.child(), task);
  }
}
