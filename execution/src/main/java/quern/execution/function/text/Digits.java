package quern.execution.function.text;

import java.util.stream.LongStream;
import quern.execution.memory.Buffer;
import quern.execution.vector.VectorBuilder;

/** Writes and reads decimal digits in UTF-8, without a String between. */
public final class Digits {
  /** So many digits always fit a long. */
  public static final int MOST = 18;

  private static final long[] POWERS =
      LongStream.iterate(1, power -> 10 * power).limit(MOST + 1).toArray();
  private static final long HUNDRED_MILLION = 100_000_000;
  private static final long ZEROS = 0x3030303030303030L;

  private Digits() {}

  /** Ten to a power of at most {@link #MOST}. */
  public static long power(int exponent) {
    return POWERS[exponent];
  }

  /** Adds an unscaled decimal, other than the least long, to the string under way. */
  public static void addNumber(long value, int scale, VectorBuilder out) {
    out.addWord('-', (int) (value >>> 63));
    long size = Math.abs(value);
    if (scale == 0) {
      add(size, 1, out);
    } else {
      add(size / POWERS[scale], 1, out);
      out.addByte((byte) '.');
      add(size % POWERS[scale], scale, out);
    }
  }

  /** Adds a number that is not negative, with zeros before it up to {@code leastDigits}. */
  public static void add(long value, int leastDigits, VectorBuilder out) {
    if (value >= HUNDRED_MILLION || leastDigits > Long.BYTES) {
      add(value / HUNDRED_MILLION, Math.max(1, leastDigits - Long.BYTES), out);
      out.addWord(eightDigits(value % HUNDRED_MILLION) | ZEROS, Long.BYTES);
      return;
    }
    long digits = eightDigits(value);
    int unwanted = Math.min(Long.numberOfTrailingZeros(digits) >>> 3, Long.BYTES - leastDigits);
    out.addWord((digits | ZEROS) >>> (Byte.SIZE * unwanted), Long.BYTES - unwanted);
  }

  /** The value of a run of 1 to {@link #MOST} digits, or -1 if it is anything else. */
  public static long read(Buffer data, int start, int end) {
    if (start >= end || end - start > MOST) {
      return -1;
    }
    long value = 0;
    int faults = 0;
    for (int at = start; at < end; at++) {
      int digit = data.getByte(at) - '0';
      faults |= digit | (9 - digit);
      value = 10 * value + digit;
    }
    return faults < 0 ? -1 : value;
  }

  /** Splits a number below 10^8 in halves three times, in all parts of a word at once. */
  private static long eightDigits(long value) {
    long fours = (value / 10_000) | ((value % 10_000) << 32);
    long hundreds = ((fours * 10_486) >>> 20) & 0x0000007F0000007FL;
    long twos = hundreds | ((fours - 100 * hundreds) << 16);
    long tens = ((twos * 103) >>> 10) & 0x000F000F000F000FL;
    return tens | ((twos - 10 * tens) << 8);
  }
}
