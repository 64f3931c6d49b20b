package quern.execution.shuffle;

import java.io.Serializable;
import quern.execution.memory.Allocator;
import quern.execution.vector.Batch;

/** Picks the partition of each row of a batch. */
@FunctionalInterface
public interface Router extends Serializable {
  void route(Batch batch, int[] targets, Allocator allocator);

  /** The router for the rows of one map task. */
  default Router forTask(int partition) {
    return this;
  }
}
