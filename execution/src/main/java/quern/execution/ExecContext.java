package quern.execution;

import quern.execution.memory.Allocator;
import quern.rdd.TaskContext;

/** What an operator or kernel may use while it runs in one task. */
public record ExecContext(QuerySettings settings, Allocator allocator, TaskContext task) {
  public int batchRows() {
    return settings.batchRows();
  }

  public void checkCancelled() {
    task.checkCancelled();
  }
}
