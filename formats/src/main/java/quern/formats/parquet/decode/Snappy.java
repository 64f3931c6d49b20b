package quern.formats.parquet.decode;

import static quern.formats.parquet.metadata.DamageException.check;

import java.util.stream.IntStream;
import quern.execution.memory.Buffer;

/**
 * Decompresses Snappy's raw format: literals, and copies of earlier output.
 *
 * <p>A page of numbers is nearly all pairs of a tiny literal and a short copy. Taking both from one
 * loaded word makes this faster than the native library, which pays a load's latency for each.
 */
final class Snappy {
  private static final String MALFORMED = "a page is not valid Snappy data";

  /** The longest literal whose length is in its tag. */
  private static final int SHORT_LITERAL = 60;

  /** More than one round of the fast loop can read or write: a short literal, then a copy. */
  private static final int MARGIN = 144;

  /** The fast loop returns this often, so that it is compiled early and as a whole method. */
  private static final int STRIDE = 8 << 10;

  /** For each tag, its {@link #describeCopy description}. */
  private static final long[] COPIES =
      IntStream.range(0, 256).mapToLong(Snappy::describeCopy).toArray();

  private final Buffer source;
  private final long sourceEnd;
  private final Buffer target;
  private final int size;
  private long read;
  private long written;

  private Snappy(Input in, Buffer target, int size) {
    this.source = in.buffer();
    this.read = in.position();
    this.sourceEnd = read + in.remaining();
    this.target = target;
    this.size = size;
  }

  /** Decompresses the rest of {@code in}, which must come to exactly {@code size} bytes. */
  static void decompress(Input in, Buffer target, int size) {
    check(in.readVarint() == size, MALFORMED);
    new Snappy(in, target, size).run();
  }

  private void run() {
    while (read < sourceEnd) {
      decodeCommonElements(
          source, sourceEnd - MARGIN, target, Math.min(size - MARGIN, written + STRIDE));
      decodeAnyElement();
    }
    check(read == sourceEnd && written == size, MALFORMED);
  }

  /** Copies whole words, past each element's end. Stops at a limit, or before a rare element. */
  private void decodeCommonElements(Buffer input, long inLimit, Buffer output, long outLimit) {
    long in = read;
    long out = written;
    while (in < inLimit && out < outLimit) {
      long word = input.getLongAt(in);
      if ((word & 3) == 0) {
        long length = ((word >>> 2) & 63) + 1;
        if ((word & 0xF0) == 0) {
          output.setLongAt(out, word >>> 8);
          // The literal has at most 4 bytes. A shift uses six bits of its count, which here are 8 *
          // (length - 1).
          word = (word >>> 16) >>> (word << 1);
        } else if (length <= SHORT_LITERAL) {
          copyWords(input, in + 1, output, out, length);
          word = input.getLongAt(in + 1 + length);
        } else {
          break;
        }
        in += length + 2;
        out += length;
      } else {
        // Stepping over the tag in each branch keeps an addition off the path to the next load.
        in++;
      }
      long copy = COPIES[(int) word & 255];
      long length = copy & 255;
      long offset = offset(word, copy);
      if (offset > out) {
        in--;
        break;
      }
      if (offset > Long.BYTES) {
        copyWords(output, out - offset, output, out, length);
      } else if (offset == Long.BYTES) {
        repeatWord(output, out, length);
      } else {
        check(offset > 0, MALFORMED);
        repeatBytes(output, out, offset, (int) length);
      }
      in += word & 3;
      out += length;
    }
    read = in;
    written = out;
  }

  private void decodeAnyElement() {
    long word = source.getLongAt(read++);
    int kind = (int) word & 3;
    long length = ((word >>> 2) & 63) + 1;
    if (kind == 0) {
      if (length > SHORT_LITERAL) {
        length = operand(word, length - SHORT_LITERAL) + 1;
      }
      check(length <= sourceEnd - read && length <= size - written, MALFORMED);
      target.copyFrom(written, source, read, length);
      read += length;
    } else {
      long offset = operand(word, kind == 3 ? 4 : kind);
      if (kind == 1) {
        long copy = COPIES[(int) word & 255];
        length = copy & 255;
        offset = offset(word, copy);
      }
      check(offset > 0 && offset <= written && length <= size - written, MALFORMED);
      repeatBytes(target, written, offset, (int) length);
    }
    written += length;
  }

  /** Takes the number of {@code bytes} bytes that follows the tag at the start of a word. */
  private long operand(long word, long bytes) {
    read += bytes;
    return (word >>> 8) & ~(-1L << (bytes << 3));
  }

  /** Copies up to 64 bytes, in order, so that the two may overlap by all but a word. */
  private static void copyWords(Buffer from, long start, Buffer to, long at, long length) {
    copyPair(from, start, to, at);
    if (length > 16) {
      copyPair(from, start + 16, to, at + 16);
      if (length > 32) {
        copyPair(from, start + 32, to, at + 32);
        copyPair(from, start + 48, to, at + 48);
      }
    }
  }

  private static void copyPair(Buffer from, long start, Buffer to, long at) {
    to.setLongAt(at, from.getLongAt(start));
    to.setLongAt(at + 8, from.getLongAt(start + 8));
  }

  /** Loads the word just once: a load of what was only just stored would stall. */
  private static void repeatWord(Buffer output, long at, long length) {
    long word = output.getLongAt(at - Long.BYTES);
    output.setLongAt(at, word);
    if (length > Long.BYTES) {
      for (int next = Long.BYTES; next < 64; next += Long.BYTES) {
        output.setLongAt(at + next, word);
      }
    }
  }

  private static void repeatBytes(Buffer output, long at, long offset, int length) {
    int done = 0;
    do {
      output.setByte(at + done, output.getByte(at + done - offset));
    } while (++done < length);
  }

  private static long offset(long word, long copy) {
    return ((word >>> 8) & (copy >>> 48)) | ((copy >>> 8) & 0xFFFFFFFFL);
  }

  /**
   * From the lowest byte up: a copy's length, the part of its offset that is in the tag, and at bit
   * 48 a mask of the part that follows. Any tag but a 2- or 3-byte copy has an impossible offset.
   */
  private static long describeCopy(int tag) {
    return switch (tag & 3) {
      case 1 -> (((tag >>> 2) & 7) + 4) | ((tag >>> 5) << 16) | (0xFFL << 48);
      case 2 -> ((tag >>> 2) + 1) | (0xFFFFL << 48);
      default -> 0xFFFFFFFFL << 8;
    };
  }
}
