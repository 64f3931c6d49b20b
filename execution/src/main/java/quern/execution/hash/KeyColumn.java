package quern.execution.hash;

import org.jspecify.annotations.Nullable;
import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;
import quern.execution.type.DataType;
import quern.execution.type.Layout;
import quern.execution.vector.Vector;

/**
 * One column's place in a packed key: half a word, a word or two words. A value of varying width is
 * packed as its id in a {@link ValueTable}.
 */
final class KeyColumn implements AutoCloseable {
  private static final long HALF_WORD = 0xFFFFFFFFL;

  private final DataType type;
  private final int word;
  private final int shift;
  private final Allocator allocator;
  private final @Nullable ValueTable values;

  /** The column starts {@code offset} half words into the key. */
  KeyColumn(DataType type, int offset, Allocator allocator) {
    this.type = type;
    this.word = offset / 2;
    this.shift = 32 * (offset % 2);
    this.allocator = allocator;
    this.values = type.layout().isFixedWidth() ? null : new ValueTable(type, allocator);
  }

  static int halfWords(DataType type) {
    return Math.max(1, type.layout().width() / 4);
  }

  /** The table of this column's values, if they vary in width. It numbers NULL like any other. */
  @Nullable ValueTable values() {
    return values;
  }

  /**
   * Adds the column to keys of {@code width} words that hold zeros in its place. NULL adds none.
   */
  void pack(Vector column, int rows, long[] keys, int width, int[] scratch) {
    if (values != null) {
      values.assign(column, rows, scratch);
      packIds(scratch, rows, keys, width);
    } else if (column.mayHaveNulls()) {
      packAny(column, rows, keys, width);
    } else if (column.layout() == Layout.INT64) {
      packLongs(column.data(), rows, keys, width);
    } else if (column.layout() == Layout.INT32) {
      packInts(column.data(), rows, keys, width);
    } else {
      packAny(column, rows, keys, width);
    }
  }

  /** The column's values in {@code count} of the table's keys. */
  Vector unpack(WordTable table, int first, int count, @Nullable Buffer validity) {
    if (values != null) {
      int[] ids = new int[count];
      for (int i = 0; i < count; i++) {
        ids[i] = (int) (table.word(first + i, word) >>> shift);
      }
      return values.values(ids, count);
    }
    Layout layout = type.layout();
    Buffer data = allocator.allocate((long) count * layout.width());
    for (int i = 0; i < count; i++) {
      long bits = table.word(first + i, word) >>> shift;
      if (layout.width() == 8) {
        data.setLong(i, bits);
      } else if (layout.width() == 16) {
        data.setLong(2L * i, bits);
        data.setLong(2L * i + 1, table.word(first + i, word + 1));
      } else {
        // Little-endian: the next value, or the padding, takes the bytes that are too many.
        data.setIntAt((long) i * layout.width(), (int) bits);
      }
    }
    return Vector.fixed(type, count, validity, data);
  }

  @Override
  public void close() {
    if (values != null) {
      values.close();
    }
  }

  private void packIds(int[] ids, int rows, long[] keys, int width) {
    for (int row = 0; row < rows; row++) {
      keys[row * width + word] |= (long) ids[row] << shift;
    }
  }

  private void packLongs(Buffer data, int rows, long[] keys, int width) {
    for (int row = 0; row < rows; row++) {
      keys[row * width + word] = data.getLong(row);
    }
  }

  private void packInts(Buffer data, int rows, long[] keys, int width) {
    for (int row = 0; row < rows; row++) {
      keys[row * width + word] |= (data.getInt(row) & HALF_WORD) << shift;
    }
  }

  private void packAny(Vector column, int rows, long[] keys, int width) {
    for (int row = 0; row < rows; row++) {
      if (column.isNull(row)) {
        continue;
      }
      int at = row * width + word;
      switch (column.layout()) {
        case INT64 -> keys[at] = column.getLong(row);
        case FLOAT64 -> keys[at] = RowHashes.canonicalBits(column.getDouble(row));
        case FLOAT32 ->
            keys[at] |=
                (Float.floatToIntBits(column.data().getFloat(row) + 0.0f) & HALF_WORD) << shift;
        case INT128 -> {
          keys[at] = column.getLow(row);
          keys[at + 1] = column.getHigh(row);
        }
        default -> keys[at] |= (column.getLong(row) & HALF_WORD) << shift;
      }
    }
  }
}
