package quern.execution.sort;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.execution.hash.OrderedBytes;
import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;
import quern.execution.type.Layout;
import quern.execution.vector.Batch;
import quern.execution.vector.Vector;

/**
 * The keys of each row of a batch as a series of {@code long}s, which order the rows as the keys
 * do. Unlike {@link RowSorter}'s bits, they depend on no other row.
 */
final class KeyDigits implements AutoCloseable {
  private static final int BYTES_A_DIGIT = 7;

  /** A string's digit ends in a byte for its length, which has this value if more follows. */
  private static final int CONTINUED = BYTES_A_DIGIT + 2;

  /** The index of the digit that tells NULL from the extreme value that shares its first one. */
  private static final int NULL_FLAG = -1;

  private final SortKey[] keys;
  private final Vector[] vectors;

  /** Which digit of which key. */
  record Level(int key, int index) implements Serializable {
    static final Level FIRST = new Level(0, 0);
  }

  KeyDigits(Batch batch, List<SortKey> keys, Allocator allocator) {
    this.keys = keys.toArray(SortKey[]::new);
    this.vectors = new Vector[keys.size()];
    Arrays.setAll(vectors, i -> flatKey(batch.column(keys.get(i).column()), allocator));
  }

  /** Writes the digit of each of {@code rows[from..to)} to the same place of {@code digits}. */
  void fill(Level level, int[] rows, int from, int to, long[] digits) {
    Vector vector = vectors[level.key()];
    SortKey key = keys[level.key()];
    long flip = key.descending() ? -1 : 0;
    Buffer data = vector.data();
    if (level.index() == NULL_FLAG) {
      Arrays.fill(digits, from, to, 0);
    } else if (vector.layout() == Layout.BYTES) {
      fillBytes(vector, level.index() * BYTES_A_DIGIT, flip, rows, from, to, digits);
    } else if (vector.layout() == Layout.INT64) {
      for (int i = from; i < to; i++) {
        digits[i] = data.getLong(rows[i]) ^ flip;
      }
    } else if (vector.layout() == Layout.INT32) {
      for (int i = from; i < to; i++) {
        digits[i] = data.getInt(rows[i]) ^ flip;
      }
    } else if (vector.layout() == Layout.FLOAT64) {
      for (int i = from; i < to; i++) {
        digits[i] = SortWords.ofDouble(data.getDouble(rows[i])) ^ flip;
      }
    } else if (vector.layout() == Layout.INT128) {
      long unsigned = level.index() == 0 ? 0 : Long.MIN_VALUE;
      for (int i = from; i < to; i++) {
        digits[i] = data.getLong(2L * rows[i] + 1 - level.index()) ^ unsigned ^ flip;
      }
    } else {
      for (int i = from; i < to; i++) {
        digits[i] = SortWords.of(vector, rows[i]) ^ flip;
      }
    }
    for (int i = from; vector.mayHaveNulls() && i < to; i++) {
      digits[i] = vector.isNull(rows[i]) ? nullDigit(key) : digits[i];
    }
  }

  /** What orders the rows that have {@code digit} at {@code level}; null if they are equal. */
  @Nullable Level after(Level level, long digit) {
    SortKey key = keys[level.key()];
    Layout layout = vectors[level.key()].layout();
    if (level.index() == 0 && digit == nullDigit(key)) {
      if (layout == Layout.INT64) {
        return new Level(level.key(), NULL_FLAG);
      }
    } else if (layout == Layout.BYTES
        ? (byte) (key.descending() ? ~digit : digit) == CONTINUED
        : layout == Layout.INT128 && level.index() == 0) {
      return new Level(level.key(), level.index() + 1);
    }
    return level.key() + 1 < keys.length ? new Level(level.key() + 1, 0) : null;
  }

  @Override
  public void close() {
    Vector.closeAll(vectors);
  }

  private static void fillBytes(
      Vector vector, int offset, long flip, int[] rows, int from, int to, long[] digits) {
    for (int i = from; i < to; i++) {
      int start = vector.start(rows[i]) + offset;
      int end = vector.end(rows[i]);
      long bytes = SortWords.leadingBytes(vector, start, end, BYTES_A_DIGIT);
      digits[i] = (bytes | Math.min(end - start + 1, CONTINUED)) ^ Long.MIN_VALUE ^ flip;
    }
  }

  private static long nullDigit(SortKey key) {
    return key.nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE;
  }

  private static Vector flatKey(Vector vector, Allocator allocator) {
    return vector.childCount() == 0 && vector.layout() != Layout.STRUCT
        ? vector.retain()
        : OrderedBytes.encode(vector, allocator);
  }
}
