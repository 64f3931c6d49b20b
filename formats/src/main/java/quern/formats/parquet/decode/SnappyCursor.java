package quern.formats.parquet.decode;

import java.util.function.Supplier;
import quern.execution.jit.OutOfLine;
import quern.execution.memory.Buffer;

/**
 * Decodes a stretch of Snappy's elements, and touches no output outside its own.
 *
 * <p>A page of numbers is nearly all pairs of a tiny literal and a short copy. Taking both from one
 * loaded word makes this faster than the native library, which pays a load's latency for each.
 */
final class SnappyCursor {
  /** The longest literal whose length is in its tag. */
  private static final int SHORT_LITERAL = 60;

  /** The most that a {@link #step} takes and writes: a literal of 16 bytes and a copy of 64. */
  private static final int STEP_INPUT = 20;

  private static final int STEP_OUTPUT = 80;

  /** The fast loops return this often, so that they are compiled early and as whole methods. */
  private static final int STRIDE = 1 << 10;

  /** A loop for numbers that takes fewer steps than this has met other data. */
  private static final int FEWEST_WORD_STEPS = 16;

  private static final int BYTES_BETWEEN_TRIALS = 4 << 10;

  /** For each tag, its {@link #describeCopy description}. */
  private static final long[] COPIES = new long[256];

  /** The same, but that a copy of more than a word has an impossible offset. */
  private static final long[] WORD_COPIES = new long[256];

  static {
    for (int tag = 0; tag < COPIES.length; tag++) {
      COPIES[tag] = describeCopy(tag);
      WORD_COPIES[tag] = COPIES[tag] >>> 56 <= Long.BYTES ? COPIES[tag] : describeCopy(0);
    }
  }

  private final Buffer source;
  private final Buffer target;
  private final long firstWritten;
  private long read;
  private long written;
  private long readEnd;
  private long writeEnd;

  SnappyCursor(Buffer source, long read, long readEnd, Buffer target, long written, long writeEnd) {
    this.source = source;
    this.target = target;
    this.firstWritten = written;
    this.read = read;
    this.written = written;
    endAt(readEnd, writeEnd);
  }

  long read() {
    return read;
  }

  long written() {
    return written;
  }

  void endAt(long input, long output) {
    readEnd = input;
    writeEnd = output;
  }

  /** Advances two cursors on the same buffers, until either ends or meets a fault. */
  static void decodeBoth(SnappyCursor first, SnappyCursor second) {
    Supplier<Boolean> byWords = () -> stepBothByWords(first, second);
    Runnable byAny = () -> stepBoth(first, second);
    long nextTrial = 0;
    do {
      if (first.written < nextTrial) {
        OutOfLine.run(byAny);
      } else if (!OutOfLine.get(byWords)) {
        nextTrial = first.written + BYTES_BETWEEN_TRIALS;
      }
    } while (first.decodeAnyElement() && second.decodeAnyElement());
  }

  /** Goes as far as it can, and tells whether both input and output have then ended. */
  boolean finish() {
    Runnable alone = this::stepAlone;
    do {
      OutOfLine.run(alone);
    } while (decodeAnyElement());
    return read == readEnd && written == writeEnd;
  }

  /** How many bytes the element that starts this word stands for. */
  static long length(long word) {
    long inTag = ((word >>> 2) & 63) + 1;
    if ((word & 3) == 1) {
      return COPIES[(int) word & 255] >>> 56;
    }
    return (word & 3) == 0 && inTag > SHORT_LITERAL ? operand(word) + 1 : inTag;
  }

  /** How far back the copy that starts this word reaches. */
  static long offset(long word) {
    return (word & 3) == 3 ? operand(word) : offset(word, COPIES[(int) word & 255]);
  }

  /** How many bytes after its tag give an element's offset or length. */
  static long operandBytes(long word) {
    long kind = word & 3;
    if (kind == 0) {
      return Math.max(0, ((word >>> 2) & 63) + 1 - SHORT_LITERAL);
    }
    return kind == 3 ? 4 : kind;
  }

  private static long operand(long word) {
    return (word >>> 8) & ~(-1L << (operandBytes(word) << 3));
  }

  /** The JIT keeps the places in registers, provided that only the steps ever get them. */
  private static void stepBoth(SnappyCursor first, SnappyCursor second) {
    Buffer source = first.source;
    Buffer target = first.target;
    Place one = new Place(first.read, first.written);
    Place other = new Place(second.read, second.written);
    long oneStart = first.firstWritten;
    long otherStart = second.firstWritten;
    for (int steps = Math.min(first.safeSteps(), second.safeSteps()); steps > 0; steps--) {
      if (!step(one, source, target, oneStart) || !step(other, source, target, otherStart)) {
        break;
      }
    }
    first.read = one.in;
    first.written = one.out;
    second.read = other.in;
    second.written = other.out;
  }

  /**
   * As {@link #stepBoth}, with a third fewer instructions a step. Tells whether the data suits it.
   */
  private static boolean stepBothByWords(SnappyCursor first, SnappyCursor second) {
    Buffer source = first.source;
    Buffer target = first.target;
    Place one = new Place(first.read, first.written);
    Place other = new Place(second.read, second.written);
    long oneStart = first.firstWritten;
    long otherStart = second.firstWritten;
    int most = Math.min(first.safeSteps(), second.safeSteps());
    int steps = 0;
    for (; steps < most; steps++) {
      long oneWord = source.getLongAt(one.in);
      long otherWord = source.getLongAt(other.in);
      oneWord = takeTinyLiteral(one, oneWord, target);
      otherWord = takeTinyLiteral(other, otherWord, target);
      if (!takeTinyCopy(one, oneWord, target, oneStart)
          || !takeTinyCopy(other, otherWord, target, otherStart)) {
        break;
      }
    }
    first.read = one.in;
    first.written = one.out;
    second.read = other.in;
    second.written = other.out;
    return steps >= FEWEST_WORD_STEPS;
  }

  private void stepAlone() {
    Place place = new Place(read, written);
    for (int steps = safeSteps(); steps > 0; steps--) {
      if (!step(place, source, target, firstWritten)) {
        break;
      }
    }
    read = place.in;
    written = place.out;
  }

  private int safeSteps() {
    return (int)
        Math.min(
            STRIDE, Math.min((readEnd - read) / STEP_INPUT, (writeEnd - written) / STEP_OUTPUT));
  }

  /**
   * Takes a short literal if one is next, and then a copy, by whole words past their ends. Gives
   * false, standing before it, where it meets a rarer element.
   */
  private static boolean step(Place place, Buffer source, Buffer target, long firstWritten) {
    long word = source.getLongAt(place.in);
    if ((word & 3) == 0) {
      long last = (word >>> 2) & 63;
      if (last < 4) {
        target.setLongAt(place.out, word >>> 8);
        word = (word >>> 16) >>> (word << 1);
      } else if (last < 16) {
        copyPair(source, place.in + 1, target, place.out);
        word = source.getLongAt(place.in + 2 + last);
      } else {
        return false;
      }
      place.in += last + 2;
      place.out += last + 1;
    }
    long copy = COPIES[(int) word & 255];
    long offset = offset(word, copy);
    if (offset < Long.BYTES || place.out - offset < firstWritten) {
      return false;
    }
    copyWords(target, place.out, offset, copy >>> 56);
    place.in = place.in + 1 + (word & 3);
    place.out += copy >>> 56;
    return true;
  }

  /**
   * Takes a literal of up to four bytes if one starts this word, and gives the rest of the word.
   */
  private static long takeTinyLiteral(Place place, long word, Buffer target) {
    if ((word & 0xF3) != 0) {
      return word;
    }
    target.setLongAt(place.out, word >>> 8);
    long last = (word >>> 2) & 3;
    place.in += last + 2;
    place.out += last + 1;
    // A shift uses six bits of its count, which here are 8 * last.
    return (word >>> 16) >>> (word << 1);
  }

  /** Takes a copy of up to eight bytes, and tells whether one starts this word. */
  private static boolean takeTinyCopy(Place place, long word, Buffer target, long firstWritten) {
    long copy = WORD_COPIES[(int) word & 255];
    long offset = offset(word, copy);
    long from = place.out - offset;
    if (offset < Long.BYTES || from < firstWritten) {
      return false;
    }
    target.setLongAt(place.out, target.getLongAt(from));
    place.in = place.in + 1 + (word & 3);
    place.out += copy >>> 56;
    return true;
  }

  /** Gives false, having done nothing, at the end or where the element does not fit. */
  private boolean decodeAnyElement() {
    if (read >= readEnd) {
      return false;
    }
    long word = source.getLongAt(read);
    long next = read + 1 + operandBytes(word);
    long length = length(word);
    if (next > readEnd || length > writeEnd - written) {
      return false;
    }
    if ((word & 3) == 0) {
      if (length > readEnd - next) {
        return false;
      }
      target.copyFrom(written, source, next, length);
      next += length;
    } else {
      long offset = offset(word);
      if (offset == 0 || offset > written - firstWritten) {
        return false;
      }
      for (long at = written; at < written + length; at++) {
        target.setByte(at, target.getByte(at - offset));
      }
    }
    read = next;
    written += length;
    return true;
  }

  /** Copies up to 64 bytes, in order, from at least a word before. */
  private static void copyWords(Buffer output, long at, long offset, long length) {
    if (offset == Long.BYTES) {
      repeatWord(output, at, length);
      return;
    }
    copyPair(output, at - offset, output, at);
    if (length > 16) {
      copyPair(output, at - offset + 16, output, at + 16);
      if (length > 32) {
        copyPair(output, at - offset + 32, output, at + 32);
        copyPair(output, at - offset + 48, output, at + 48);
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

  private static long offset(long word, long copy) {
    return ((word >>> 8) & copy & 0xFFFF) | ((copy >>> 16) & 0xFFFFFFFFL);
  }

  /**
   * From the lowest bit up: a mask of the bytes of a copy's offset that follow the tag, the part of
   * it that is in the tag, and at bit 56 the length. Any tag but a 2- or 3-byte copy has an
   * impossible offset.
   */
  private static long describeCopy(long tag) {
    return switch ((int) tag & 3) {
      case 1 -> 0xFF | ((tag >>> 5) << 24) | ((((tag >>> 2) & 7) + 4) << 56);
      case 2 -> 0xFFFF | (((tag >>> 2) + 1) << 56);
      default -> 0xFFFFFFFFL << 16;
    };
  }

  private static final class Place {
    long in;
    long out;

    Place(long in, long out) {
      this.in = in;
      this.out = out;
    }
  }
}
