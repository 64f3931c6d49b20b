package quern.formats.parquet.decode;

import quern.execution.memory.Buffer;

/** Decompresses LZ4's block format: pairs of a literal and a copy of earlier output. */
final class Lz4 {
  private static final long MALFORMED = -1;
  private static final int LONG_LENGTH = 15;
  private static final int SHORTEST_COPY = 4;

  private final Buffer source;
  private final Buffer target;
  private final long room;
  private long read;

  /** Each method gives the bytes written, {@link Codec#NO_ROOM}, or another negative number. */
  Lz4(Buffer source, Buffer target, long room) {
    this.source = source;
    this.target = target;
    this.room = room;
  }

  /** One codec's number stands for both: Java's writers frame their blocks, and Arrow's did not. */
  long framedOrBare(long start, long end) {
    long framed = framed(start, end);
    return framed == MALFORMED ? block(start, end, 0) : framed;
  }

  /** Appends one block to the {@code before} bytes that were written. */
  long block(long start, long end, long before) {
    long written = before;
    read = start;
    while (read < end) {
      int token = source.getByte(read++) & 255;
      long literal = length(token >>> 4, end);
      if (literal > end - read) {
        return MALFORMED;
      }
      if (literal > room - written) {
        return Codec.NO_ROOM;
      }
      target.appendFrom(written, source, read, (int) literal);
      read += literal;
      written += literal;
      if (read == end) {
        return written;
      }
      int offset = Short.toUnsignedInt(source.getShortAt(read));
      read += Short.BYTES;
      long copy = length(token & 15, end) + SHORTEST_COPY;
      if (offset == 0 || offset > written - before) {
        return MALFORMED;
      }
      if (copy > room - written) {
        return Codec.NO_ROOM;
      }
      repeat(written, offset, copy);
      written += copy;
    }
    return MALFORMED;
  }

  /** Hadoop's frames: a size when decompressed, then blocks that each follow their own size. */
  private long framed(long start, long end) {
    long next = start;
    long written = 0;
    while (next < end) {
      long frameEnd = written + bigEndian(next);
      next += Integer.BYTES;
      while (written < frameEnd) {
        long blockStart = next + Integer.BYTES;
        next = blockStart + bigEndian(next);
        written = next > end ? MALFORMED : block(blockStart, next, written);
        if (written < 0) {
          return written;
        }
      }
    }
    return next == end ? written : MALFORMED;
  }

  private long bigEndian(long at) {
    return Integer.toUnsignedLong(Integer.reverseBytes(source.getIntAt(at)));
  }

  private long length(int inToken, long end) {
    long length = inToken;
    for (int more = inToken == LONG_LENGTH ? 255 : 0; more == 255 && read < end; length += more) {
      more = source.getByte(read++) & 255;
    }
    return length;
  }

  private void repeat(long at, int offset, long length) {
    if (offset >= Long.BYTES) {
      for (long done = 0; done < length; done += Long.BYTES) {
        target.setLongAt(at + done, target.getLongAt(at + done - offset));
      }
    } else {
      for (long done = 0; done < length; done++) {
        target.setByte(at + done, target.getByte(at + done - offset));
      }
    }
  }
}
