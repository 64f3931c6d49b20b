package quern.execution.hash;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;
import quern.execution.type.Layout;
import quern.execution.type.Primitive;
import quern.execution.vector.Bitmaps;
import quern.execution.vector.Vector;

/**
 * How the lanes of a key are packed into words. A lane is a column of 32- or 64-bit integers. It
 * takes only the bits that its values so far need, as offsets from a base, and one more if it has
 * had a NULL. So most keys fit one word, and many are small enough to index an array.
 */
final class KeyLayout {
  private final Field[] fields;
  private final int width;
  private final int directBits;

  /** The values of a lane that must find room. */
  static final class Extent {
    private long min = Long.MAX_VALUE;
    private long max = Long.MIN_VALUE;
    private boolean hasNull;

    void add(Vector lane, int rows) {
      hasNull |= lane.mayHaveNulls();
      long least = min;
      long greatest = max;
      for (int row = 0; row < rows; row++) {
        if (!lane.isNull(row)) {
          least = Math.min(least, lane.getLong(row));
          greatest = Math.max(greatest, lane.getLong(row));
        }
      }
      min = least;
      max = greatest;
    }

    /** With half as much again, so that values that drift cause few rebuilds. */
    private int bits() {
      long span = min > max ? 0 : max - min;
      return span >>> 62 != 0 ? Long.SIZE : Long.SIZE - Long.numberOfLeadingZeros(span + span / 2);
    }

    /** The base that leaves equal room on both sides. */
    private long base(int bits) {
      return min > max ? 0 : min - ((mask(bits) - (max - min)) >>> 1);
    }
  }

  /** Places count bits from the start of the key. {@code nullAt} is negative for no place. */
  private record Field(long base, int bits, int at, int nullAt) {}

  /** A layout for lanes with these extents. Its keys may index an array of {@code mostCells}. */
  KeyLayout(Extent[] extents, int mostCells) {
    int[] used = new int[2 * extents.length];
    int[] wordOf = new int[extents.length];
    int[] nullAt = new int[extents.length];
    int[] lanesIn = new int[used.length];
    for (int lane = 0; lane < extents.length; lane++) {
      wordOf[lane] = take(used, extents[lane].bits());
      lanesIn[wordOf[lane]]++;
    }
    int[] flagsIn = new int[used.length];
    for (int lane = 0; lane < extents.length; lane++) {
      int word = extents[lane].hasNull ? take(used, 1) : -1;
      nullAt[lane] = word < 0 ? -1 : word * Long.SIZE + flagsIn[word]++;
    }
    int words = 1;
    while (words < used.length && used[words] > 0) {
      words++;
    }
    this.width = words;
    boolean direct = words == 1 && used[0] < Integer.SIZE && 1L << used[0] <= mostCells;
    this.directBits = direct ? used[0] : -1;
    this.fields = new Field[extents.length];
    int[] next = flagsIn;
    for (int lane = 0; lane < extents.length; lane++) {
      int word = wordOf[lane];
      // A key that is hashed anyway may as well fill its words.
      int bits = extents[lane].bits() + (direct ? 0 : (Long.SIZE - used[word]) / lanesIn[word]);
      int at = word * Long.SIZE + (bits == 0 ? 0 : next[word]);
      fields[lane] = new Field(extents[lane].base(bits), bits, at, nullAt[lane]);
      next[word] += bits;
    }
  }

  /** The words of a key. */
  int width() {
    return width;
  }

  /** The bits of a key, if they are few enough to index an array; otherwise negative. */
  int directBits() {
    return directBits;
  }

  /** Writes word {@code w} of each row's key to {@code words[w]}, and tells whether all fit. */
  boolean pack(Vector[] lanes, int rows, long[][] words) {
    for (int word = 0; word < width; word++) {
      Arrays.fill(words[word], 0, rows, 0);
    }
    for (int lane = 0; lane < lanes.length; lane++) {
      Field field = fields[lane];
      Buffer validity = lanes[lane].validity();
      if (validity != null && field.nullAt() < 0) {
        return false;
      }
      long[] out = words[field.at() >>> 6];
      long offsets =
          validity == null
              ? packValues(lanes[lane], rows, field.base(), field.at(), out)
              : packWithNulls(lanes[lane], validity, rows, field, out, words[field.nullAt() >>> 6]);
      if ((offsets & ~mask(field.bits())) != 0) {
        return false;
      }
    }
    return true;
  }

  /** One lane of {@code count} of the table's keys, as 64-bit values. */
  Vector unpack(int lane, WordTable table, int first, int count, Allocator allocator) {
    Field field = fields[lane];
    long mask = mask(field.bits());
    Buffer data = allocator.allocate(8L * count);
    for (int i = 0; i < count; i++) {
      data.setLong(
          i, field.base() + ((table.word(first + i, field.at() >>> 6) >>> field.at()) & mask));
    }
    Buffer validity =
        field.nullAt() < 0 ? null : validity(field.nullAt(), table, first, count, allocator);
    return Vector.fixed(Primitive.BIGINT, count, validity, data);
  }

  private static @Nullable Buffer validity(
      int nullAt, WordTable table, int first, int count, Allocator allocator) {
    Buffer validity = Bitmaps.allSet(count, allocator);
    for (int i = 0; i < count; i++) {
      if (((table.word(first + i, nullAt >>> 6) >>> nullAt) & 1) != 0) {
        validity.clearBit(i);
      }
    }
    return Bitmaps.unlessAllSet(validity, count);
  }

  /** Gives the bits that any offset has set. */
  private static long packValues(Vector lane, int rows, long base, int shift, long[] out) {
    Buffer data = lane.data();
    boolean wide = lane.layout() == Layout.INT64;
    long offsets = 0;
    for (int row = 0; row < rows; row++) {
      long offset = (wide ? data.getLong(row) : data.getInt(row)) - base;
      offsets |= offset;
      out[row] |= offset << shift;
    }
    return offsets;
  }

  private static long packWithNulls(
      Vector lane, Buffer validity, int rows, Field field, long[] out, long[] flags) {
    Buffer data = lane.data();
    boolean wide = lane.layout() == Layout.INT64;
    long base = field.base();
    int shift = field.at();
    long flag = 1L << field.nullAt();
    long offsets = 0;
    for (int row = 0; row < rows; row++) {
      long present = Bitmaps.mask(validity, row);
      long offset = ((wide ? data.getLong(row) : data.getInt(row)) - base) & present;
      offsets |= offset;
      out[row] |= offset << shift;
      flags[row] |= flag & ~present;
    }
    return offsets;
  }

  /** Takes bits from the first word that has them, and gives that word. */
  private static int take(int[] used, int bits) {
    int word = 0;
    while (used[word] + bits > Long.SIZE) {
      word++;
    }
    used[word] += bits;
    return word;
  }

  private static long mask(int bits) {
    return bits == Long.SIZE ? -1 : (1L << bits) - 1;
  }
}
