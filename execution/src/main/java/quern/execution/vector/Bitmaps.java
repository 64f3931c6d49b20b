package quern.execution.vector;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;

/** Validity bitmaps, in which a set bit means a value and a null bitmap means no NULLs. */
public final class Bitmaps {
  private Bitmaps() {}

  /** The size of a bitmap, in whole words. */
  public static long bytes(long bits) {
    return ((bits + 63) >>> 6) * 8;
  }

  public static Buffer allSet(int bits, Allocator allocator) {
    Buffer bitmap = allocator.allocate(bytes(bits));
    bitmap.fill(0, bitmap.capacity(), (byte) -1);
    return bitmap;
  }

  /** All bits set if the bit of {@code row} is, and otherwise none: a test without a branch. */
  public static long mask(Buffer bitmap, int row) {
    return bitmap.getLong(row >>> 6) << ~row >> 63;
  }

  /** The {@code count} bits from {@code from}; null if all of them are set. */
  static @Nullable Buffer range(@Nullable Buffer source, int from, int count, Allocator allocator) {
    if (source == null) {
      return null;
    }
    Buffer bitmap = allocator.allocate(bytes(count));
    boolean allSet = true;
    int shift = from & 7;
    for (int start = 0; start < count; start += 64) {
      long at = ((long) from + start) >>> 3;
      long word =
          (source.getLongAt(at) >>> shift) | ((source.getLongAt(at + 8) << 1) << (63 - shift));
      bitmap.setLong(start >>> 6, word);
      allSet &= (~word << (64 - Math.min(64, count - start))) == 0;
    }
    if (allSet) {
      bitmap.close();
      return null;
    }
    return bitmap;
  }

  /** The rows that are valid in both. */
  public static @Nullable Buffer and(
      @Nullable Buffer a, @Nullable Buffer b, int bits, Allocator allocator) {
    if (a == null) {
      return b == null ? null : b.retain();
    }
    if (b == null) {
      return a.retain();
    }
    Buffer both = allocator.allocate(bytes(bits));
    for (long word = 0; word < bytes(bits) / 8; word++) {
      both.setLong(word, a.getLong(word) & b.getLong(word));
    }
    return both;
  }

  /** The rows at which a boolean is TRUE. */
  public static Buffer ofTrue(Vector truths, Allocator allocator) {
    int rows = truths.length();
    Buffer data = truths.data();
    try (Buffer bitmap = allocator.allocate(bytes(rows))) {
      for (int i = 0; i < (rows + 7) >>> 3; i++) {
        // The product gathers the low bits of eight bytes in its top byte.
        long eight = data.getLong(i) & 0x0101010101010101L;
        bitmap.setByte(i, (byte) ((eight * 0x0102040810204080L) >>> 56));
      }
      return Objects.requireNonNull(and(bitmap, truths.validity(), rows, allocator));
    }
  }

  /** The bits at {@code base} plus each of {@code rows}; null if all of them are set. */
  public static @Nullable Buffer gather(
      Buffer source, int base, int[] rows, int count, Allocator allocator) {
    Buffer bitmap = allocator.allocate(bytes(count));
    long word = 0;
    for (int i = 0; i < count; i++) {
      int row = base + rows[i];
      word = (word >>> 1) | (source.getLong(row >>> 6) >>> row << 63);
      bitmap.setLong(i >>> 6, word);
    }
    return finish(bitmap, word, count);
  }

  /** A bit for each of {@code rows}, set unless it is negative; null if none is. */
  static @Nullable Buffer notNegative(int[] rows, int count, Allocator allocator) {
    Buffer bitmap = allocator.allocate(bytes(count));
    long word = 0;
    for (int i = 0; i < count; i++) {
      word = (word >>> 1) | (~(long) rows[i] & Long.MIN_VALUE);
      bitmap.setLong(i >>> 6, word);
    }
    return finish(bitmap, word, count);
  }

  /** {@code bitmap}, or null, having closed it, if its first {@code bits} bits are all set. */
  public static @Nullable Buffer unlessAllSet(Buffer bitmap, int bits) {
    for (int word = 0; word < bits >>> 6; word++) {
      if (bitmap.getLong(word) != -1) {
        return bitmap;
      }
    }
    if ((~bitmap.getLong(bits >>> 6) & ~(-1L << bits)) != 0) {
      return bitmap;
    }
    bitmap.close();
    return null;
  }

  /** The first clear bit from {@code from}, or {@code end} if there is none before that. */
  public static int nextClear(Buffer bitmap, int from, int end) {
    for (int at = from; at < end; at = (at | 63) + 1) {
      long clear = ~bitmap.getLong(at >>> 6) >>> at;
      if (clear != 0) {
        return Math.min(end, at + Long.numberOfTrailingZeros(clear));
      }
    }
    return end;
  }

  /** Bits enter a word from its top, so those of a last, partial one are not yet in place. */
  private static @Nullable Buffer finish(Buffer bitmap, long lastWord, int count) {
    bitmap.setLong(count >>> 6, lastWord >>> -count);
    return unlessAllSet(bitmap, count);
  }
}
