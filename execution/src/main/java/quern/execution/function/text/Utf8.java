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
    int at = start;
    for (long skipped = 0; skipped < count && at < end; skipped++) {
      do {
        at++;
      } while (at < end && (data.getByte(at) & 0xC0) == 0x80);
    }
    return at;
  }

  public static boolean isAscii(Buffer data, int start, int end) {
    long seen = 0;
    for (int at = start; at < end; at += 8) {
      seen |= Bytes.firstBytes(data.getLongAt(at), Math.min(8, end - at));
    }
    return (seen & HIGH_BITS) == 0;
  }
}
