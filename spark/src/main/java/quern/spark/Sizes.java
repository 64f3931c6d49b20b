package quern.spark;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import quern.rdd.ShuffleStatistics;

/** The bytes and rows that some map tasks wrote, for only the reduce partitions that got any. */
final class Sizes implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Map<Integer, long[]> byReducer = new HashMap<>();

  void add(int reducer, long bytes, long rows) {
    long[] size = byReducer.computeIfAbsent(reducer, unused -> new long[2]);
    size[0] += bytes;
    size[1] += rows;
  }

  void addAll(Sizes other) {
    other.byReducer.forEach((reducer, size) -> add(reducer, size[0], size[1]));
  }

  ShuffleStatistics statistics(int reducers) {
    long[] bytes = new long[reducers];
    long[] rows = new long[reducers];
    byReducer.forEach(
        (reducer, size) -> {
          bytes[reducer] = size[0];
          rows[reducer] = size[1];
        });
    return new ShuffleStatistics(bytes, rows);
  }
}
