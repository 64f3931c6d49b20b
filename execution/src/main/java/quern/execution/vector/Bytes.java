package quern.execution.vector;

import quern.execution.memory.Buffer;

/** Compares and hashes runs of bytes a word at a time, relying on buffers' padding. */
public final class Bytes {
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

  private Bytes() {}

  public static boolean equal(Buffer a, long aStart, Buffer b, long bStart, int length) {
    int done = 0;
    for (; done + 8 < length; done += 8) {
      if (a.getLongAt(aStart + done) != b.getLongAt(bStart + done)) {
        return false;
      }
    }
    return firstBytes(a.getLongAt(aStart + done) ^ b.getLongAt(bStart + done), length - done) == 0;
  }

  /** Orders by unsigned bytes, which for UTF-8 is by code point. */
  public static int compare(
      Buffer a, long aStart, int aLength, Buffer b, long bStart, int bLength) {
    int shared = Math.min(aLength, bLength);
    for (int done = 0; done < shared; done += 8) {
      int bytes = Math.min(8, shared - done);
      long left = firstBytes(a.getLongAt(aStart + done), bytes);
      long right = firstBytes(b.getLongAt(bStart + done), bytes);
      if (left != right) {
        return Long.compareUnsigned(Long.reverseBytes(left), Long.reverseBytes(right));
      }
    }
    return Integer.compare(aLength, bLength);
  }

  /** A hash whose bits are all usable. */
  public static long hash(Buffer data, long start, int length) {
    long hash = length;
    int done = 0;
    for (; done + 8 < length; done += 8) {
      hash = (hash ^ data.getLongAt(start + done)) * MULTIPLIER;
      hash ^= hash >>> 29;
    }
    hash = (hash + MULTIPLIER) * MULTIPLIER;
    hash = (hash ^ firstBytes(data.getLongAt(start + done), length - done)) * MULTIPLIER;
    hash = (hash ^ (hash >>> 32)) * MULTIPLIER;
    return hash ^ (hash >>> 32);
  }

  /** Eight bytes that are each 0 or 1, as the bits of one byte. */
  public static int lowBits(long word) {
    return (int) ((word * 0x0102040810204080L) >>> 56);
  }

  /** The first {@code count} bytes, from 0 to 8, of a little-endian word. */
  public static long firstBytes(long word, int count) {
    return count == 0 ? 0 : word & (-1L >>> (64 - 8 * count));
  }
}
