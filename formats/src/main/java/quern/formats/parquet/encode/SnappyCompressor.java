package quern.formats.parquet.encode;

import quern.execution.memory.Buffer;

/**
 * Compresses to Snappy's raw format, greedily: it copies wherever four bytes are those that were
 * last seen with the same hash.
 */
final class SnappyCompressor {
  /** Copies stay within a block, so that a place fits in a {@code char}. */
  private static final int BLOCK = 64 << 10;

  private static final int MOST_TABLE_BITS = 14;
  private static final int MULTIPLIER = 0x9E3779B1;
  private static final int LONGEST_COPY = 64;
  private static final int SHORT_LITERAL = 60;

  /** The step grows by a byte for each 32 that are passed without a match. */
  private static final int PATIENCE_BITS = 5;

  private SnappyCompressor() {}

  static void compress(Buffer in, int size, Output out) {
    out.writeVarint(size);
    Buffer target = out.reserve(size + size / 6L + 32);
    int bits = Math.min(MOST_TABLE_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(size | 1));
    // What an earlier block leaves in the table is only a wrong guess, which the search sees.
    char[] table = new char[1 << bits];
    for (long start = 0; start < size; start += BLOCK) {
      int length = (int) Math.min(BLOCK, size - start);
      out.advance(
          compressBlock(in, start, length, table, Integer.SIZE - bits, target, out.size())
              - out.size());
    }
  }

  /** Gives the place after what it wrote at {@code from}. */
  private static long compressBlock(
      Buffer in, long base, int length, char[] table, int shift, Buffer out, long from) {
    long written = from;
    int pending = 0;
    for (int next = 0; next <= length - Integer.BYTES; ) {
      int word = in.getIntAt(base + next);
      int slot = (word * MULTIPLIER) >>> shift;
      int earlier = table[slot];
      table[slot] = (char) next;
      if (in.getIntAt(base + Math.min(earlier, next)) != word || earlier >= next) {
        next += 1 + ((next - pending) >>> PATIENCE_BITS);
        continue;
      }
      if (next > pending) {
        written = literal(in, base + pending, next - pending, out, written);
      }
      int matched =
          Math.min(length - next, matchLength(in, base + earlier, base + next, length - next));
      written = copy(next - earlier, matched, out, written);
      next += matched;
      pending = next;
      table[(in.getIntAt(base + next - 1) * MULTIPLIER) >>> shift] = (char) (next - 1);
    }
    return pending == length
        ? written
        : literal(in, base + pending, length - pending, out, written);
  }

  /** It may count up to a word past {@code most}. */
  private static int matchLength(Buffer in, long earlier, long next, int most) {
    int matched = Integer.BYTES;
    long difference = in.getLongAt(earlier + matched) ^ in.getLongAt(next + matched);
    while (difference == 0 && matched < most) {
      matched += Long.BYTES;
      difference = in.getLongAt(earlier + matched) ^ in.getLongAt(next + matched);
    }
    return matched + (Long.numberOfTrailingZeros(difference) >>> 3);
  }

  private static long literal(Buffer in, long start, int length, Buffer out, long at) {
    // The tag 61 says that two bytes of length follow.
    boolean inTag = length <= SHORT_LITERAL;
    out.setIntAt(at, inTag ? (length - 1) << 2 : (61 << 2) | ((length - 1) << 8));
    long content = at + (inTag ? 1 : 3);
    out.appendFrom(content, in, start, length);
    return content + length;
  }

  private static long copy(int offset, int length, Buffer out, long from) {
    long at = from;
    int rest = length;
    for (; rest > LONGEST_COPY; rest -= LONGEST_COPY, at += 3) {
      out.setIntAt(at, longCopy(offset, LONGEST_COPY));
    }
    // The two-byte form holds a length from 4 to 11 and an offset of 11 bits. It is chosen by a
    // mask, since no branch predictor can guess it.
    int brief = ((rest - 12) & (3 - rest) & (offset - 2048)) >> 31;
    int briefCopy = 1 | ((rest - 4) << 2) | ((offset >>> 8) << 5) | ((offset & 255) << 8);
    out.setIntAt(at, (briefCopy & brief) | (longCopy(offset, rest) & ~brief));
    return at + 3 + brief;
  }

  private static int longCopy(int offset, int length) {
    return 2 | ((length - 1) << 2) | (offset << 8);
  }
}
