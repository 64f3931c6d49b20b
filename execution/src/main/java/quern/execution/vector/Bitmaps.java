package quern.execution.vector;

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

  /** The bits at {@code rows}, where a negative row is NULL; null if all of them are set. */
  static @Nullable Buffer gather(
      @Nullable Buffer source, int[] rows, int from, int count, Allocator allocator) {
    Buffer bitmap = allocator.allocate(bytes(count));
    boolean allSet = true;
    for (int start = 0; start < count; start += 64) {
      int bits = Math.min(64, count - start);
      long word = 0;
      for (int bit = 0; bit < bits; bit++) {
        int row = rows[from + start + bit];
        word |= (row >= 0 && (source == null || source.getBit(row)) ? 1L : 0L) << bit;
      }
      bitmap.setLong(start >>> 6, word);
      allSet &= word == -1L >>> (64 - bits);
    }
    if (allSet) {
      bitmap.close();
      return null;
    }
    return bitmap;
  }
}
