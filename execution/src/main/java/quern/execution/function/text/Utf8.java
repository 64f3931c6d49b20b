package quern.execution.function.text;

import quern.execution.memory.Buffer;
import quern.execution.vector.Bytes;

/** Counts characters in UTF-8 bytes. Every byte that does not continue a character starts one. */
public final class Utf8 {
  private static final long HIGH_BITS = 0x8080808080808080L;

  private Utf8() {}

  /** The characters from {@code start} to {@code end}. */
  public static int length(Buffer data, int start, int end) {
    int continuations = 0;
    for (int at = start; at < end; at += 8) {
      long word = Bytes.firstBytes(data.getLongAt(at), Math.min(8, end - at));
      continuations += (word & HIGH_BITS) == 0 ? 0 : Long.bitCount(word & ~(word << 1) & HIGH_BITS);
    }
    return end - start - continuations;
  }

  /** The offset {@code count} characters after {@code start}, or {@code end} if that is nearer. */
  public static int skip(Buffer data, int start, int end, long count) {
    if (count >= end - start) {
      return end;
    }
    int at = start + (int) Math.max(count, 0);
    if (isAscii(data, start, at + 1)) {
      return at;
    }
    at = start;
    for (long skipped = 0; skipped < count && at < end; skipped++) {
      do {
        at++;
      } while (at < end && (data.getByte(at) & 0xC0) == 0x80);
    }
    return at;
  }

  /** The start of the character before {@code end}, which is after {@code start}. */
  public static int previous(Buffer data, int start, int end) {
    int at = end - 1;
    while (at > start && (data.getByte(at) & 0xC0) == 0x80) {
      at--;
    }
    return at;
  }

  public static boolean isAscii(Buffer data, int start, int end) {
    return skipAscii(data, start, end) == end;
  }

  /** The first byte from {@code start} that is not ASCII, or {@code end}. */
  public static int skipAscii(Buffer data, int start, int end) {
    for (int at = start; at < end; at += 8) {
      long others = data.getLongAt(at) & HIGH_BITS;
      if (others != 0) {
        return Math.min(end, at + (Long.numberOfTrailingZeros(others) >>> 3));
      }
    }
    return end;
  }

  /** The character at {@code at}, if it is valid and of at most three bytes; or else -1. */
  public static int decode(Buffer data, int at, int end) {
    int bytes = data.getIntAt(at);
    if ((bytes & 0x80) == 0) {
      return bytes & 0x7F;
    }
    int twoBytes = ((bytes & 0x1F) << 6) | ((bytes >> 8) & 0x3F);
    if ((bytes & 0xC0E0) == 0x80C0) {
      return end - at >= 2 && twoBytes >= 0x80 ? twoBytes : -1;
    }
    int character = (twoBytes << 6) | ((bytes >> 16) & 0x3F);
    boolean valid = (bytes & 0xC0C0F0) == 0x8080E0 && end - at >= 3 && character >= 0x800;
    return valid && !Character.isSurrogate((char) character) ? character : -1;
  }

  /** The bytes of a character that {@link #decode} gave. */
  public static int width(int character) {
    return character < 0x80 ? 1 : character < 0x800 ? 2 : 3;
  }
}
