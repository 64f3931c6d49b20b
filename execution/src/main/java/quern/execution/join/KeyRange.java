package quern.execution.join;

import java.io.Serializable;
import java.util.Arrays;
import quern.execution.vector.Vector;

/** The least and greatest of a column of integers. If it has none, {@code min > max}. */
record KeyRange(long min, long max) implements Serializable {
  static final KeyRange ALL = new KeyRange(Long.MIN_VALUE, Long.MAX_VALUE);
  private static final KeyRange NONE = new KeyRange(Long.MAX_VALUE, Long.MIN_VALUE);

  /** The range of {@code keys}, or {@link #ALL} if they are not integers. */
  static KeyRange of(Vector keys, Parallel parallel) {
    if (!keys.layout().isInteger()) {
      return ALL;
    }
    KeyRange[] parts = new KeyRange[parallel.threads()];
    Arrays.fill(parts, NONE);
    parallel.forChunks(
        keys.length(), (part, from, to) -> parts[part] = parts[part].with(keys, from, to));
    KeyRange all = NONE;
    for (KeyRange part : parts) {
      all = new KeyRange(Math.min(all.min, part.min), Math.max(all.max, part.max));
    }
    return all;
  }

  private KeyRange with(Vector keys, int from, int to) {
    long least = min;
    long greatest = max;
    for (int row = from; row < to; row++) {
      if (!keys.isNull(row)) {
        least = Math.min(least, keys.getLong(row));
        greatest = Math.max(greatest, keys.getLong(row));
      }
    }
    return new KeyRange(least, greatest);
  }

  /** The number of integers in it, or {@code Long.MAX_VALUE} if there are more. */
  long size() {
    if (min > max) {
      return 0;
    }
    return max - min + 1 <= 0 ? Long.MAX_VALUE : max - min + 1;
  }

  boolean overlaps(long low, long high) {
    return min <= max && low <= max && high >= min;
  }
}
