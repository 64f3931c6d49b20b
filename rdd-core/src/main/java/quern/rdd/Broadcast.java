package quern.rdd;

import java.io.Serializable;

/** A read-only value that every task may use. In one process, all share the one object. */
public interface Broadcast<T> extends Serializable {
  T value();

  default T getValue() {
    return value();
  }

  /** Frees any copies on other machines, which are sent again if a task needs them. */
  default void unpersist() {}

  /** Says that no task will need the value again. */
  default void destroy() {
    unpersist();
  }
}
