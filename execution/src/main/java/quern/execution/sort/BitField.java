package quern.execution.sort;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.execution.memory.Buffer;
import quern.execution.type.Layout;
import quern.execution.vector.Vector;

/**
 * An unsigned number for each row that rises in a key's order, in as few bits as the column's range
 * allows. A fixed-width key is one to three of them: its NULL flag, its high word and its low word.
 */
final class BitField {
  private final int rows;
  private final @Nullable Buffer validity;

  /** Null for the NULL flag. */
  private final @Nullable Buffer data;

  private final boolean narrow;

  /** A row's word is number {@code (row << spread) + offset}. */
  private final int spread;

  private final int offset;
  private final long flip;
  private long base;
  private int bits = 1;

  private BitField(Vector vector, @Nullable Buffer data, int offset, long flip) {
    this.rows = vector.length();
    this.validity = vector.validity();
    this.data = data;
    this.narrow = vector.layout() == Layout.INT32;
    this.spread = vector.layout() == Layout.INT128 ? 1 : 0;
    this.offset = offset;
    this.flip = flip;
    if (data != null) {
      measure(data);
    }
  }

  /** Whether it takes a vector's values as they are stored. */
  static boolean reads(Vector vector) {
    Layout layout = vector.layout();
    return layout == Layout.INT32 || layout == Layout.INT64 || layout == Layout.INT128;
  }

  /** The fields of a key that it {@link #reads}, most significant first. */
  static List<BitField> of(Vector vector, SortKey key) {
    List<BitField> fields = new ArrayList<>();
    if (vector.mayHaveNulls()) {
      fields.add(new BitField(vector, null, 0, key.nullsFirst() ? 0 : 1));
    }
    long flip = key.descending() ? -1 : 0;
    if (vector.layout() == Layout.INT128 && !fitsLongs(vector)) {
      fields.add(new BitField(vector, vector.data(), 1, flip));
      flip ^= Long.MIN_VALUE;
    }
    fields.add(new BitField(vector, vector.data(), 0, flip));
    return fields;
  }

  int bits() {
    return bits;
  }

  /** Adds {@code (field >>> drop) & mask}, moved left by {@code place}, to each entry. */
  void addTo(Buffer entries, int from, int to, long rowMask, int drop, long mask, int place) {
    Buffer words = data;
    Buffer valid = validity;
    long inversion = flip;
    long least = base;
    if (words == null || valid != null) {
      for (int i = from; i < to; i++) {
        long entry = entries.getLong(i);
        long row = entry & rowMask;
        long present = valid == null ? 1 : (valid.getByte(row >>> 3) >> (row & 7)) & 1;
        long field = words == null ? present ^ inversion : (word(words, row) - least) & -present;
        entries.setLong(i, entry | (((field >>> drop) & mask) << place));
      }
    } else if (narrow) {
      for (int i = from; i < to; i++) {
        long entry = entries.getLong(i);
        long field = (words.getInt(entry & rowMask) ^ inversion) - least;
        entries.setLong(i, entry | (((field >>> drop) & mask) << place));
      }
    } else {
      int shift = spread;
      int first = offset;
      for (int i = from; i < to; i++) {
        long entry = entries.getLong(i);
        long field = (words.getLong(((entry & rowMask) << shift) + first) ^ inversion) - least;
        entries.setLong(i, entry | (((field >>> drop) & mask) << place));
      }
    }
  }

  private void measure(Buffer words) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    Buffer valid = validity;
    for (int row = 0; row < rows; row++) {
      if (valid == null || valid.getBit(row)) {
        long word = word(words, row);
        min = Math.min(min, word);
        max = Math.max(max, word);
      }
    }
    base = min;
    bits = min > max ? 0 : 64 - Long.numberOfLeadingZeros(max - min);
  }

  private long word(Buffer words, long row) {
    return (narrow ? words.getInt(row) : words.getLong((row << spread) + offset)) ^ flip;
  }

  /** Sums of money have 128 bits, and seldom need more than the low 64. */
  private static boolean fitsLongs(Vector wide) {
    for (int row = 0; row < wide.length(); row++) {
      if (wide.getHigh(row) != wide.getLow(row) >> 63 && !wide.isNull(row)) {
        return false;
      }
    }
    return true;
  }
}
