package quern.rdd;

import java.io.Serializable;

/** What some map partitions wrote for some reduce partitions. Each range excludes its end. */
public record ShuffleRange(int fromReducer, int toReducer, int fromMap, int toMap)
    implements Serializable {
  /** All that was written for the reduce partitions {@code from} up to {@code to}. */
  public static ShuffleRange ofReducers(ShuffleDependency<?, ?> shuffle, int from, int to) {
    return new ShuffleRange(from, to, 0, shuffle.numMaps());
  }
}
