package quern.rdd;

import java.io.Serializable;

/** What a task does with the elements of one partition. */
@FunctionalInterface
public interface PartitionFunction<T, R> extends Serializable {
  R apply(TaskContext task, CloseableIterator<T> elements);

  /** Whether it does more than return a result, so that its work cannot be taken back. */
  default boolean hasEffects() {
    return false;
  }
}
