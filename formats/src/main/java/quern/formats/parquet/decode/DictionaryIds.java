package quern.formats.parquet.decode;

import static quern.formats.parquet.metadata.DamageException.check;

import org.jspecify.annotations.Nullable;
import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;
import quern.execution.vector.Vector;

/**
 * The checked dictionary id of each row of a page. They are all unpacked at once, which costs less
 * than picking a tenth of them from their runs would. A NULL has the id after the dictionary's
 * last.
 */
final class DictionaryIds implements AutoCloseable {
  private final Allocator allocator;
  private final Scratch byValue;
  private final Scratch byRow;
  private Buffer ids;

  /** An id takes {@code 1 << shift} bytes. */
  private int shift;

  DictionaryIds(Allocator allocator) {
    this.allocator = allocator;
    this.byValue = new Scratch(allocator);
    this.byRow = new Scratch(allocator);
    this.ids = byValue.reserve(0);
  }

  void load(Input in, Presence presence, int rows, int dictionarySize) {
    int count = presence.values();
    int width = count == 0 ? 0 : in.readByte();
    HybridRuns runs = new HybridRuns(in, width, count);
    BitUnpacker unpacker = new BitUnpacker(width, dictionarySize - 1);
    shift = Integer.numberOfTrailingZeros(unpacker.laneBytes());

    ids = byValue.reserve((long) runs.checkedCount() << shift);
    runs.unpack(unpacker, ids);
    check(!unpacker.exceeded(), "a page refers to a value that is not in its dictionary");
    Buffer present = presence.bitmap();
    if (present != null) {
      ids = withNulls(ids, present, rows, dictionarySize);
    }
  }

  /** Writes the offsets of the rows whose id has a 1 in {@code passes}, and gives their number. */
  int select(byte[] passes, Rows rows, int[] out) {
    Buffer lanes = ids;
    long origin = (long) rows.base() << shift;
    int[] offsets = rows.offsets();
    int kept = 0;
    if (offsets == null) {
      for (int i = 0; i < rows.count(); i++) {
        out[kept] = i;
        kept += passes[id(lanes, origin, i)];
      }
    } else {
      for (int i = 0; i < rows.count(); i++) {
        int offset = offsets[i];
        out[kept] = offset;
        kept += passes[id(lanes, origin, offset)];
      }
    }
    return kept;
  }

  /** The rows' entries of a dictionary that is not empty. It takes over {@code validity}. */
  Vector lookUp(Vector dictionary, Rows rows, @Nullable Buffer validity) {
    int width = dictionary.layout().width();
    Buffer out = allocator.allocate((long) rows.count() * (width == 0 ? Integer.BYTES : width));
    if (width == 0) {
      copyIds(rows, out);
      if (validity != null) {
        clearNullIds(out, rows.count(), dictionary.length());
      }
      return Vector.dictionary(rows.count(), validity, out, dictionary.retain());
    }
    // A NULL's id reads the padding after the dictionary.
    switch (width) {
      case Long.BYTES -> lookUpLongs(dictionary.data(), rows, out);
      case Integer.BYTES -> lookUpInts(dictionary.data(), rows, out);
      default -> lookUpOthers(dictionary.data(), width, rows, out);
    }
    return Vector.fixed(dictionary.type(), rows.count(), validity, out);
  }

  /**
   * The JIT lifts these tests out of each loop, which is then as tight as one for a single width.
   */
  private int id(Buffer lanes, long origin, int offset) {
    if (shift == 0) {
      return Byte.toUnsignedInt(lanes.getByte(origin + offset));
    }
    return shift == 1
        ? Short.toUnsignedInt(lanes.getShortAt(origin + 2L * offset))
        : lanes.getIntAt(origin + 4L * offset);
  }

  private void copyIds(Rows rows, Buffer out) {
    Buffer lanes = ids;
    long origin = (long) rows.base() << shift;
    for (int i = 0; i < rows.count(); i++) {
      out.setInt(i, id(lanes, origin, rows.offset(i)));
    }
  }

  private void lookUpLongs(Buffer entries, Rows rows, Buffer out) {
    Buffer lanes = ids;
    long origin = (long) rows.base() << shift;
    for (int i = 0; i < rows.count(); i++) {
      out.setLong(i, entries.getLong(id(lanes, origin, rows.offset(i))));
    }
  }

  private void lookUpInts(Buffer entries, Rows rows, Buffer out) {
    Buffer lanes = ids;
    long origin = (long) rows.base() << shift;
    for (int i = 0; i < rows.count(); i++) {
      out.setInt(i, entries.getInt(id(lanes, origin, rows.offset(i))));
    }
  }

  private void lookUpOthers(Buffer entries, int width, Rows rows, Buffer out) {
    for (int i = 0; i < rows.count(); i++) {
      out.appendFrom((long) i * width, entries, (long) id(ids, 0, rows.row(i)) * width, width);
    }
  }

  private static void clearNullIds(Buffer indices, int count, int nullId) {
    for (int i = 0; i < count; i++) {
      int id = indices.getInt(i);
      indices.setInt(i, id & ((id - nullId) >> 31));
    }
  }

  private Buffer withNulls(Buffer values, Buffer present, int rows, int nullId) {
    Buffer out = byRow.reserve((long) rows << shift);
    int next = 0;
    for (int row = 0; row < rows; row++) {
      int bit = (int) (present.getLong(row >>> 6) >>> row) & 1;
      out.setIntAt((long) row << shift, ((id(values, 0, next) ^ nullId) & -bit) ^ nullId);
      next += bit;
    }
    return out;
  }

  @Override
  public void close() {
    byValue.close();
    byRow.close();
  }
}
