package quern.execution.sort;

import java.util.Arrays;
import java.util.List;
import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;
import quern.execution.type.Primitive;
import quern.execution.vector.Batch;
import quern.execution.vector.Vector;
import quern.execution.vector.VectorBuilder;

/** Writes rows as bytes whose unsigned order is the order of the rows, for any type. */
final class KeyEncoder {
  private static final int END = 0;
  private static final int NULL_FIRST = 1;
  private static final int PRESENT = 2;
  private static final int NULL_LAST = 3;

  private byte[] bytes = new byte[64];
  private int length;
  private int inversion;

  /** The nested {@code vector} as a BINARY vector with the same order and the same NULLs. */
  static Vector toBinary(Vector vector, Allocator allocator) {
    KeyEncoder encoder = new KeyEncoder();
    VectorBuilder builder = new VectorBuilder(Primitive.BINARY, vector.length(), allocator);
    for (int row = 0; row < vector.length(); row++) {
      if (vector.isNull(row)) {
        builder.appendNull();
      } else {
        encoder.length = 0;
        encoder.putValue(vector, row);
        builder.appendBytes(encoder.bytes, 0, encoder.length);
      }
    }
    return builder.build();
  }

  /** Replaces the content with the keys of one row. */
  void encode(Batch batch, int row, List<SortKey> keys) {
    length = 0;
    for (int i = 0; i < keys.size(); i++) {
      SortKey key = keys.get(i);
      Vector vector = batch.column(key.column());
      inversion = 0;
      if (vector.isNull(row)) {
        put(key.nullsFirst() ? NULL_FIRST : NULL_LAST);
      } else {
        put(PRESENT);
        inversion = key.descending() ? 0xFF : 0;
        putValue(vector, row);
      }
    }
  }

  byte[] toArray() {
    return Arrays.copyOf(bytes, length);
  }

  int compareWith(byte[] other) {
    return Arrays.compareUnsigned(bytes, 0, length, other, 0, other.length);
  }

  private void putValue(Vector vector, int row) {
    switch (vector.layout()) {
      case INT128 -> {
        putWord(vector.getHigh(row) ^ Long.MIN_VALUE);
        putWord(vector.getLow(row));
      }
      case BYTES -> putBytes(vector.data(), vector.start(row), vector.end(row));
      case LIST -> {
        for (int element = vector.start(row); element < vector.end(row); element++) {
          putItem(vector.child(0), element);
        }
        put(END);
      }
      case STRUCT -> {
        for (int field = 0; field < vector.childCount(); field++) {
          putItem(vector.child(field), vector.position(row));
        }
      }
      default -> putWord(SortWords.of(vector, row) ^ Long.MIN_VALUE);
    }
  }

  private void putItem(Vector vector, int row) {
    put(vector.isNull(row) ? NULL_FIRST : PRESENT);
    if (!vector.isNull(row)) {
      putValue(vector, row);
    }
  }

  /** A zero byte is followed by a mark, so that the end sorts before any byte. */
  private void putBytes(Buffer data, int start, int end) {
    for (int i = start; i < end; i++) {
      byte value = data.getByte(i);
      put(value);
      if (value == 0) {
        put(PRESENT);
      }
    }
    put(0);
    put(END);
  }

  private void putWord(long word) {
    for (int shift = 56; shift >= 0; shift -= 8) {
      put((int) (word >>> shift));
    }
  }

  private void put(int value) {
    if (length == bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * length);
    }
    bytes[length++] = (byte) (value ^ inversion);
  }
}
