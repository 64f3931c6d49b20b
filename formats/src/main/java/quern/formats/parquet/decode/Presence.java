package quern.formats.parquet.decode;

import org.jspecify.annotations.Nullable;
import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;
import quern.execution.vector.Bitmaps;
import quern.formats.parquet.metadata.Depth;

/** Which rows of a page have a value, and where that is among the page's values. */
final class Presence implements AutoCloseable {
  private final Allocator allocator;

  private final Scratch scratch;

  /** A bit a row, and from {@link #ranksAt} the set bits before each word. Null without NULLs. */
  private @Nullable Buffer bitmap;

  private long ranksAt;
  private int values;
  private int[] indexes = {};

  Presence(Allocator allocator) {
    this.allocator = allocator;
    this.scratch = new Scratch(allocator);
  }

  /** Reads the definition levels of {@code rows} rows; null for a column that has none. */
  void load(@Nullable Input in, int rows) {
    bitmap = null;
    values = rows;
    if (in == null) {
      return;
    }
    HybridRuns levels = new HybridRuns(in, 1, rows);
    int checkedRows = levels.checkedCount();
    if (!levels.next()
        || (levels.length() == rows && !levels.isPacked() && levels.repeated() == 1)) {
      return;
    }
    Buffer bits = reserve(checkedRows);
    levels.toBitmap(bits);
    rank(bits, rows);
  }

  /**
   * Takes a byte of definition level for each entry, and gives the slots, which are then its rows.
   */
  int load(Buffer definitions, int entries, Depth depth) {
    Buffer bits = reserve(entries);
    int slots = Slots.mark(null, definitions, 0, entries, depth, bits);
    rank(bits, slots);
    return slots;
  }

  private Buffer reserve(int rows) {
    return scratch.reserve(Bitmaps.bytes(rows) / Long.BYTES * (Long.BYTES + Integer.BYTES));
  }

  private void rank(Buffer bits, int rows) {
    long words = Bitmaps.bytes(rows) / Long.BYTES;
    ranksAt = 2 * words;
    values = 0;
    for (long word = 0; word < words; word++) {
      bits.setInt(ranksAt + word, values);
      values += Long.bitCount(bits.getLong(word));
    }
    bitmap = values == rows ? null : bits;
  }

  /** A bit for each row, or null if none is NULL. */
  @Nullable Buffer bitmap() {
    return bitmap;
  }

  /** The rows that are not NULL. */
  int values() {
    return values;
  }

  /**
   * Where the values of these rows are, valid until the next call. A NULL row is given a
   * neighbour's value, so that the loops which fetch values need not know of NULLs.
   */
  Rows locate(Rows rows) {
    Buffer bits = bitmap;
    if (bits == null) {
      return rows;
    }
    if (indexes.length < rows.count()) {
      indexes = new int[2 * rows.count()];
    }
    int[] out = indexes;
    int last = values - 1;
    for (int i = 0; i < rows.count(); i++) {
      int row = rows.row(i);
      int before =
          bits.getInt(ranksAt + (row >>> 6))
              + Long.bitCount(bits.getLong(row >>> 6) & ~(-1L << row));
      out[i] = Math.min(before, last);
    }
    return new Rows(0, out, rows.count());
  }

  /** The validity bitmap of a vector of these rows, or null if none of them is NULL. */
  @Nullable Buffer validity(Rows rows) {
    Buffer bits = bitmap;
    if (bits == null) {
      return null;
    }
    Buffer validity = allocator.allocate(Bitmaps.bytes(rows.count()));
    int valid = 0;
    for (int start = 0; start < rows.count(); start += Long.SIZE) {
      long word = word(bits, rows, start, Math.min(Long.SIZE, rows.count() - start));
      validity.setLong(start >>> 6, word);
      valid += Long.bitCount(word);
    }
    if (valid == rows.count()) {
      validity.close();
      return null;
    }
    return validity;
  }

  private static long word(Buffer bits, Rows rows, int start, int count) {
    if (rows.offsets() == null) {
      return BitUnpacker.read(bits, rows.row(start), count);
    }
    long word = 0;
    for (int i = 0; i < count; i++) {
      int row = rows.row(start + i);
      word |= ((bits.getLong(row >>> 6) >>> row) & 1) << i;
    }
    return word;
  }

  @Override
  public void close() {
    scratch.close();
  }
}
