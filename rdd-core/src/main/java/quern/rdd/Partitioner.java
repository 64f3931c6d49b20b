package quern.rdd;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;
import quern.error.ErrorCode;
import quern.error.QuernException;

/**
 * Says which partition holds a key. Two partitioners are equal only if they send every key to the
 * same partition: equal partitioners let a join skip its shuffle.
 */
public abstract class Partitioner implements Serializable {
  private static final long serialVersionUID = 1L;

  public abstract int numPartitions();

  /** A number from 0 to {@code numPartitions() - 1}. */
  public abstract int getPartition(@Nullable Object key);

  /** Returns a count of partitions if it is valid. */
  public static int checkCount(int partitions) {
    if (partitions < 1) {
      throw new QuernException(
          ErrorCode.INVALID_ARGUMENT,
          "The number of partitions must be at least 1, but was " + partitions);
    }
    return partitions;
  }
}
