package quern.execution.sort;

import java.util.ArrayList;
import java.util.List;
import quern.execution.memory.Buffer;
import quern.execution.type.Layout;
import quern.execution.vector.Vector;

/**
 * An unsigned number for each row that rises in a key's order, in as few bits as the column's range
 * allows. A fixed-width key is one to three of them: its NULL flag, its high word and its low word.
 */
final class BitField {
  private enum Part {
    NULL_FLAG,
    WORD,
    HIGH,
    LOW
  }

  private final Vector vector;
  private final Part part;
  private final long inversion;
  private long base;
  private int bits;

  private BitField(Vector vector, Part part, boolean reversed) {
    this.vector = vector;
    this.part = part;
    this.inversion = reversed ? -1 : 0;
    measure();
  }

  /** The fields of a fixed-width key, most significant first. */
  static List<BitField> of(Vector vector, SortKey key) {
    List<BitField> fields = new ArrayList<>();
    if (vector.mayHaveNulls()) {
      fields.add(new BitField(vector, Part.NULL_FLAG, !key.nullsFirst()));
    }
    boolean wide = vector.layout() == Layout.INT128;
    for (Part part : wide ? List.of(Part.HIGH, Part.LOW) : List.of(Part.WORD)) {
      fields.add(new BitField(vector, part, key.descending()));
    }
    return fields;
  }

  int bits() {
    return bits;
  }

  /** Adds {@code (field >>> drop) & mask}, moved left by {@code place}, to each entry. */
  void addTo(Buffer entries, int from, int to, long rowMask, int drop, long mask, int place) {
    long flip = inversion;
    long least = base;
    if (isPlain(Layout.INT64)) {
      Buffer data = vector.data();
      for (int i = from; i < to; i++) {
        long entry = entries.getLong(i);
        long field = (data.getLong(entry & rowMask) ^ flip) - least;
        entries.setLong(i, entry | (((field >>> drop) & mask) << place));
      }
    } else if (isPlain(Layout.INT32)) {
      Buffer data = vector.data();
      for (int i = from; i < to; i++) {
        long entry = entries.getLong(i);
        long field = (data.getInt(entry & rowMask) ^ flip) - least;
        entries.setLong(i, entry | (((field >>> drop) & mask) << place));
      }
    } else {
      for (int i = from; i < to; i++) {
        long entry = entries.getLong(i);
        int row = (int) (entry & rowMask);
        long field = counts(row) ? (word(row) ^ flip) - least : 0;
        entries.setLong(i, entry | (((field >>> drop) & mask) << place));
      }
    }
  }

  private void measure() {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    Buffer data = vector.data();
    boolean longs = isPlain(Layout.INT64);
    if (longs || isPlain(Layout.INT32)) {
      for (int row = 0; row < vector.length(); row++) {
        long word = longs ? data.getLong(row) : data.getInt(row);
        min = Math.min(min, word);
        max = Math.max(max, word);
      }
    } else {
      for (int row = 0; row < vector.length(); row++) {
        if (counts(row)) {
          min = Math.min(min, word(row));
          max = Math.max(max, word(row));
        }
      }
    }
    base = inversion == 0 ? min : ~max;
    bits = min > max ? 0 : 64 - Long.numberOfLeadingZeros(max - min);
  }

  private boolean isPlain(Layout layout) {
    return vector.layout() == layout && !vector.mayHaveNulls();
  }

  private boolean counts(int row) {
    return part == Part.NULL_FLAG || !vector.isNull(row);
  }

  private long word(int row) {
    return switch (part) {
      case NULL_FLAG -> vector.isNull(row) ? 0 : 1;
      case WORD -> SortWords.of(vector, row);
      case HIGH -> vector.getHigh(row);
      case LOW -> vector.getLow(row) ^ Long.MIN_VALUE;
    };
  }
}
