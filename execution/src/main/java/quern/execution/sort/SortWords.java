package quern.execution.sort;

import quern.execution.hash.OrderedBytes;
import quern.execution.memory.Buffer;
import quern.execution.type.Layout;
import quern.execution.vector.Batch;
import quern.execution.vector.Bytes;
import quern.execution.vector.Vector;

/**
 * Maps values to {@code long}s in the same order. Where {@link #isExact}, equal words mean equal
 * values; elsewhere a word is a prefix, and only a difference between two words says anything.
 */
public final class SortWords {
  private SortWords() {}

  public static boolean isExact(Layout layout) {
    return layout.isFixedWidth() && layout != Layout.INT128;
  }

  /** The word of a FLOAT or DOUBLE: -0.0 is 0.0, and every NaN is the one greatest value. */
  public static long ofDouble(double value) {
    return OrderedBytes.orderedBits(value + 0.0);
  }

  /** The word of a row that is not NULL. */
  static long of(Vector vector, int row) {
    Layout layout = vector.layout();
    if (layout.isInteger()) {
      return vector.getLong(row);
    }
    return switch (layout) {
      case FLOAT32, FLOAT64 -> ofDouble(vector.getDouble(row));
      case INT128 -> saturate(vector.getLow(row), vector.getHigh(row));
      case BYTES -> leadingBytes(vector, vector.start(row), vector.end(row), 8) ^ Long.MIN_VALUE;
      default -> 0;
    };
  }

  /** The word of each row; a NULL's is arbitrary. */
  public static long[] of(Vector vector) {
    long[] words = new long[vector.length()];
    if (vector.layout() == Layout.INT64) {
      Buffer data = vector.data();
      for (int row = 0; row < words.length; row++) {
        words[row] = data.getLong(row);
      }
    } else if (vector.layout() == Layout.INT32) {
      Buffer data = vector.data();
      for (int row = 0; row < words.length; row++) {
        words[row] = data.getInt(row);
      }
    } else {
      for (int row = 0; row < words.length; row++) {
        words[row] = of(vector, row);
      }
    }
    return words;
  }

  /** A prefix for each row that rises in the order of {@code key}, NULLs included. */
  public static long[] prefixes(Batch batch, SortKey key) {
    Vector vector = batch.column(key.column());
    long[] prefixes = of(vector);
    if (key.descending()) {
      for (int row = 0; row < prefixes.length; row++) {
        prefixes[row] = ~prefixes[row];
      }
    }
    for (int row = 0; vector.mayHaveNulls() && row < prefixes.length; row++) {
      if (vector.isNull(row)) {
        prefixes[row] = key.nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE;
      }
    }
    return prefixes;
  }

  /** At most {@code most} of the bytes from {@code start}, in the high end of an unsigned word. */
  static long leadingBytes(Vector vector, int start, int end, int most) {
    long word = vector.data().getLongAt(start);
    return Long.reverseBytes(Bytes.firstBytes(word, Math.min(most, end - start)));
  }

  private static long saturate(long low, long high) {
    return high == low >> 63 ? low : (high >> 63) ^ Long.MAX_VALUE;
  }
}
