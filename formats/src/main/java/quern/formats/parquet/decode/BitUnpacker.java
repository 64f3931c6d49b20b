package quern.formats.parquet.decode;

import quern.execution.memory.Buffer;

/**
 * Widens packed integers to lanes of 1, 2 or 4 bytes, a word of them at a time: each step moves the
 * upper half of every group of values to the middle of the group's room. The top bit of a lane is
 * spare, so that one addition checks all the values of a word against their limit.
 */
final class BitUnpacker {
  private final int width;
  private final int laneBytes;
  private final long most;

  /** A 1 in each lane. */
  private final long ones;

  /** Carries into a lane's top bit where its value is above {@link #most}. */
  private final long headroom;

  private long carries;
  private boolean exceeded;

  /** Lanes have room for any value of {@code width} bits, and for {@code most + 1}. */
  BitUnpacker(int width, int most) {
    int bits = Math.max(width, Integer.SIZE - Integer.numberOfLeadingZeros(most));
    this.width = width;
    this.laneBytes = bits < Byte.SIZE ? 1 : bits < Short.SIZE ? 2 : 4;
    this.most = most;
    this.ones = Long.divideUnsigned(-1, (1L << (Byte.SIZE * laneBytes)) - 1);
    this.headroom = ((1L << (Byte.SIZE * laneBytes - 1)) - 1 - most) * ones;
  }

  int laneBytes() {
    return laneBytes;
  }

  /** Whether any value so far was above the limit. */
  boolean exceeded() {
    return exceeded || (carries & (ones << (Byte.SIZE * laneBytes - 1))) != 0;
  }

  /** Writes one value {@code count} times from lane {@code at}, and up to four words further. */
  void repeat(long value, Buffer out, int at, int count) {
    exceeded |= value > most;
    long word = value * ones;
    long next = (long) at * laneBytes;
    long end = next + (long) count * laneBytes;
    do {
      out.setLongAt(next, word);
      out.setLongAt(next + 8, word);
      out.setLongAt(next + 16, word);
      out.setLongAt(next + 24, word);
      next += 32;
    } while (next < end);
  }

  /**
   * Writes the {@code count} values at {@code start} from lane {@code at}, and up to a word
   * further.
   */
  void unpack(Buffer in, long start, Buffer out, int at, int count) {
    int groups = laneBytes == 4 ? 0 : count >>> 3;
    if (laneBytes == 1) {
      toBytes(in, start, out, at, groups);
    } else if (laneBytes == 2) {
      toShorts(in, start, out, 2L * at, groups);
    }
    // The padding after the last value may hold anything, so whole words will not do for the rest.
    for (int i = groups << 3; i < count; i++) {
      long value = read(in, Byte.SIZE * start + (long) i * width, width);
      exceeded |= value > most;
      out.setIntAt(((long) at + i) * laneBytes, (int) value);
    }
  }

  private void toBytes(Buffer in, long start, Buffer out, long at, int groups) {
    int bits = width;
    long fours = (1L << (4 * bits)) - 1;
    long twos = ((1L << (2 * bits)) - 1) * 0x0000000100000001L;
    long singles = ((1L << bits) - 1) * 0x0001000100010001L;
    long room = headroom;
    long sums = 0;
    for (int i = 0; i < groups; i++) {
      long word = in.getLongAt(start + (long) i * bits);
      word = (word & fours) | (((word >>> (4 * bits)) & fours) << 32);
      word = (word & twos) | (((word >>> (2 * bits)) & twos) << 16);
      word = (word & singles) | (((word >>> bits) & singles) << 8);
      sums |= word + room;
      out.setLongAt(at + 8L * i, word);
    }
    carries |= sums;
  }

  private void toShorts(Buffer in, long start, Buffer out, long at, int groups) {
    int bits = width;
    long twos = (1L << (2 * bits)) - 1;
    long singles = ((1L << bits) - 1) * 0x0000000100000001L;
    long room = headroom;
    long sums = 0;
    for (int i = 0; i < groups; i++) {
      long from = start + (long) i * bits;
      long low = spreadFour(in.getLongAt(from), bits, twos, singles);
      long high =
          spreadFour(in.getLongAt(from + (bits >>> 1)) >>> (4 * (bits & 1)), bits, twos, singles);
      sums |= (low + room) | (high + room);
      out.setLongAt(at + 16L * i, low);
      out.setLongAt(at + 16L * i + 8, high);
    }
    carries |= sums;
  }

  private static long spreadFour(long packed, int bits, long twos, long singles) {
    long word = (packed & twos) | (((packed >>> (2 * bits)) & twos) << 32);
    return (word & singles) | (((word >>> bits) & singles) << 16);
  }

  /** One value of up to 64 bits, from the place {@code bit}. */
  static long read(Buffer data, long bit, int width) {
    int shift = (int) bit & 7;
    long value = data.getLongAt(bit >>> 3) >>> shift;
    if (shift + width > Long.SIZE) {
      value |= data.getLongAt((bit >>> 3) + Long.BYTES) << -shift;
    }
    return width == Long.SIZE ? value : value & ((1L << width) - 1);
  }
}
