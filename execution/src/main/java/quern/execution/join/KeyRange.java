package quern.execution.join;

import java.io.Serializable;
import quern.execution.vector.Vector;

/** The least and greatest of a column of integers. If it has none, {@code min > max}. */
record KeyRange(long min, long max) implements Serializable {
  static final KeyRange ALL = new KeyRange(Long.MIN_VALUE, Long.MAX_VALUE);

  /** The range of {@code keys}, or {@link #ALL} if they are not integers. */
  static KeyRange of(Vector keys) {
    if (!keys.layout().isInteger()) {
      return ALL;
    }
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int row = 0; row < keys.length(); row++) {
      if (!keys.isNull(row)) {
        min = Math.min(min, keys.getLong(row));
        max = Math.max(max, keys.getLong(row));
      }
    }
    return new KeyRange(min, max);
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
