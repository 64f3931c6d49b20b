package quern.formats.parquet.decode;

import quern.execution.memory.Buffer;

/**
 * Reads integers of up to 32 bits that are packed from the least significant bit. Each method gives
 * a negative number if some value is above {@code most}, which costs no branch.
 */
final class BitUnpacker {
  private BitUnpacker() {}

  /** The {@code count} values from the place {@code bit}, to {@code out} from {@code at}. */
  static long unpack(Buffer data, long bit, int width, long most, int[] out, int at, int count) {
    long mask = (1L << width) - 1;
    long excess = 0;
    int end = at + count;
    int next = at;
    // An unaligned word holds at least 57 useful bits, and so four values of up to 14.
    if (width <= 14) {
      for (; next < end - 3; next += 4, bit += 4L * width) {
        long word = data.getLongAt(bit >>> 3) >>> (bit & 7);
        long first = word & mask;
        long second = (word >>>= width) & mask;
        long third = (word >>>= width) & mask;
        long fourth = (word >>> width) & mask;
        excess |= (most - first) | (most - second) | (most - third) | (most - fourth);
        out[next] = (int) first;
        out[next + 1] = (int) second;
        out[next + 2] = (int) third;
        out[next + 3] = (int) fourth;
      }
    }
    for (; next < end; next++, bit += width) {
      long value = (data.getLongAt(bit >>> 3) >>> (bit & 7)) & mask;
      excess |= most - value;
      out[next] = (int) value;
    }
    return excess;
  }

  /** One value of up to 64 bits. */
  static long wide(Buffer data, long bit, int width) {
    int shift = (int) bit & 7;
    long value = data.getLongAt(bit >>> 3) >>> shift;
    if (shift + width > Long.SIZE) {
      value |= data.getLongAt((bit >>> 3) + Long.BYTES) << -shift;
    }
    return width == Long.SIZE ? value : value & ((1L << width) - 1);
  }
}
