package quern.execution.vector;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Compresses a chunk of strings by referring back to repeats. Speed matters more than size, so the
 * format has one kind of step: three bytes that hold a count of literal bytes, which follow, and
 * the length and distance of a repeat.
 */
final class TextPacker {
  static final int MOST_BYTES = 1 << 14;

  /** Every array has this much room after its content, since whole words are moved. */
  static final int PADDING = 64;

  private static final int STEP_BYTES = 3;
  private static final int COUNT_BITS = 5;
  private static final int MOST_LITERALS = (1 << COUNT_BITS) - 1;

  /** A repeat's length is stored less this, and 0 stands for none. */
  private static final int LENGTH_BASE = 5;

  private static final int SHORTEST = LENGTH_BASE + 1;
  private static final int LONGEST = LENGTH_BASE + MOST_LITERALS;
  private static final int TABLE_BITS = 11;
  private static final int TAIL_BITS = Long.SIZE - Byte.SIZE * SHORTEST;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** Where each hash was last seen. What an earlier chunk left is only a wrong guess. */
  private final char[] places = new char[1 << TABLE_BITS];

  /** Returns the packed size, or -1 as soon as that is over {@code most}. */
  int pack(byte[] in, int size, byte[] out, int most) {
    int written = 0;
    int pending = 0;
    int next = 0;
    while (pending < size && written <= most) {
      int end = Math.min(size, pending + MOST_LITERALS);
      int distance = 0;
      while (next < end && (distance = distanceOfRepeat(in, next, size)) == 0) {
        next++;
      }
      int length = distance == 0 ? 0 : repeatLength(in, next, distance, size);
      int stored = Math.max(0, length - LENGTH_BASE);
      int step = (next - pending) | (stored << COUNT_BITS) | (distance << (2 * COUNT_BITS));
      WORDS.set(out, written, (long) step);
      copyWords(in, pending, out, written + STEP_BYTES, next - pending);
      written += STEP_BYTES + next - pending;
      next += length;
      pending = next;
    }
    return written <= most ? written : -1;
  }

  static void unpack(byte[] in, byte[] out, int size) {
    for (int read = 0, written = 0; written < size; ) {
      int step = (int) word(in, read);
      int literals = step & MOST_LITERALS;
      int stored = (step >>> COUNT_BITS) & MOST_LITERALS;
      int length = stored == 0 ? 0 : stored + LENGTH_BASE;
      int distance = (step >>> (2 * COUNT_BITS)) & (MOST_BYTES - 1);
      copyWords(in, read + STEP_BYTES, out, written, literals);
      read += STEP_BYTES + literals;
      written += literals;
      if (distance >= Long.BYTES) {
        copyWords(out, written - distance, out, written, length);
      } else {
        for (int i = written; i < written + length; i++) {
          out[i] = out[i - distance];
        }
      }
      written += length;
    }
  }

  private int distanceOfRepeat(byte[] in, int at, int size) {
    long start = word(in, at) << TAIL_BITS;
    int slot = (int) ((start * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - TABLE_BITS));
    int earlier = places[slot];
    places[slot] = (char) at;
    return earlier < at && at + SHORTEST <= size && word(in, earlier) << TAIL_BITS == start
        ? at - earlier
        : 0;
  }

  private static int repeatLength(byte[] in, int at, int distance, int size) {
    int most = Math.min(LONGEST, size - at);
    int length = 0;
    long difference;
    while ((difference = word(in, at + length) ^ word(in, at + length - distance)) == 0
        && length < most) {
      length += Long.BYTES;
    }
    return Math.min(most, length + Long.numberOfTrailingZeros(difference) / Byte.SIZE);
  }

  private static void copyWords(byte[] source, int from, byte[] target, int to, int bytes) {
    for (int i = 0; i < bytes; i += Long.BYTES) {
      WORDS.set(target, to + i, word(source, from + i));
    }
  }

  private static long word(byte[] bytes, int at) {
    return (long) WORDS.get(bytes, at);
  }
}
