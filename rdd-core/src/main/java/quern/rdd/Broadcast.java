package quern.rdd;

import java.io.Serializable;

/** A read-only value that every task may use. In one process, all share the one object. */
public interface Broadcast<T> extends Serializable {
  T value();
}
