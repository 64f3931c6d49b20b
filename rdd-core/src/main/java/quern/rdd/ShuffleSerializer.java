package quern.rdd;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.Serializable;

/**
 * Moves reference-counted, immutable values through a shuffle: by reference within a process, and
 * as bytes on disk or beyond it. Such values account for their own memory, and their keys are
 * immutable too.
 *
 * <p>The shuffle takes over the reference that the map side hands it, and releases it when the
 * shuffle is dropped or the map attempt fails. Each reader gets a reference of its own.
 */
public interface ShuffleSerializer<V> extends Serializable {
  long sizeInBytes(V value);

  long rowCount(V value);

  /** Summed over a partition's values, this is the same whenever they hold the same rows. */
  default long fingerprint(V value) {
    return rowCount(value);
  }

  /** True for values that are Java objects, whose size the store then reserves on their behalf. */
  default boolean isOnHeap() {
    return false;
  }

  /** A further reference to {@code value}. Several threads may call this at once. */
  V retain(V value);

  void release(V value);

  /** Writes {@code value}, and leaves the caller's reference alone. Any thread may call this. */
  void write(V value, DataOutput out) throws IOException;

  /** Reads what {@link #write} wrote, as a value that the caller releases. */
  V read(DataInput in, TaskContext task) throws IOException;
}
