package quern.formats.text;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.Objects;
import quern.error.ErrorCode;
import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;
import quern.formats.text.value.Words;

/**
 * The part of a file that is in memory. A line feed always follows its last byte, so that a search
 * needs no other test for the end. After that lies room for text that is copied without escapes.
 */
public final class Window implements AutoCloseable {
  static final int MOST_RECORD_BYTES = 64 << 20;

  /** Small enough that a block is still in the processor's cache when its columns are converted. */
  private static final int USUAL_BYTES = 256 << 10;

  /** Room among the copies for the few short values that options put in the place of others. */
  private static final int SPARE_BYTES = 4096;

  private static final int BYTE_ORDER_MARK = 0xBFBBEF;
  private static final String ENCODING_HINT = "Set the option `encoding`, for example to '%s'.";

  private final TextFile file;
  private final Allocator allocator;
  private final ReadableByteChannel source;
  private Buffer data;
  private int capacity;
  private long origin;
  private int limit;
  private int copied;
  private boolean last;

  /** Holds nothing until {@link #advance}. */
  Window(TextFile file, long offset, Allocator allocator) {
    this.file = file;
    this.allocator = allocator;
    this.origin = offset;
    capacity = (int) Math.min(USUAL_BYTES, file.estimatedBytes() + Buffer.PADDING);
    data = allocator.allocate(withCopies(capacity));
    try {
      source = file.open(offset);
    } catch (IOException e) {
      data.close();
      throw file.unreadable(e);
    }
  }

  public Buffer data() {
    return data;
  }

  public int limit() {
    return limit;
  }

  /** Whether the file ends at {@link #limit}. */
  public boolean isLast() {
    return last;
  }

  public long offset(int position) {
    return origin + position;
  }

  /** Whether {@code text} stands at a position. Empty text stands nowhere. */
  public boolean has(byte[] text, int position) {
    int same = 0;
    while (same < text.length
        && position + same < limit
        && data.getByte(position + same) == text[same]) {
      same++;
    }
    return same > 0 && same == text.length;
  }

  /** The position of the next byte that {@link #copy} takes. */
  public int copyPosition() {
    return limit + Buffer.PADDING + copied;
  }

  /** Adds to the copies, which last for one block and are never longer than their originals. */
  public void copy(int from, int to) {
    Objects.checkFromIndexSize(copied, to - from, capacity + SPARE_BYTES);
    data.appendFrom(copyPosition(), data, from, to - from);
    copied += to - from;
  }

  public void copyByte(int value) {
    Objects.checkIndex(copied, capacity + SPARE_BYTES);
    data.setByte(copyPosition(), (byte) value);
    copied++;
  }

  /** Drops the copies that were made since {@link #copyPosition} gave this position. */
  public void dropCopiesFrom(int position) {
    copied -= copyPosition() - position;
  }

  public void dropCopies() {
    copied = 0;
  }

  /** The start of the line after the one with {@code position}, or -1 if that is not known yet. */
  public int nextLine(int position) {
    long lineFeeds = Words.repeat('\n');
    int end = Words.find(data, position, lineFeeds, Words.repeat('\r'), 0);
    if (end + 2 > limit && !last) {
      return -1;
    }
    return Math.min(limit, data.getShortAt(end) == ('\r' | '\n' << 8) ? end + 2 : end + 1);
  }

  /** The same for lines that end in {@code lineEnd}, unless that is empty. */
  public int nextLine(int position, byte[] lineEnd) {
    if (lineEnd.length == 0) {
      return nextLine(position);
    }
    for (int at = position; at < limit; at++) {
      if (has(lineEnd, at)) {
        return at + lineEnd.length;
      }
    }
    return last ? limit : -1;
  }

  boolean isRunningLow(int position) {
    return limit - position < capacity / 2;
  }

  /** Makes {@code position} the first and reads on. It grows if no byte can go. */
  public void advance(int position) {
    if (position == 0 && limit == capacity) {
      grow();
    }
    data.copyFrom(0, data, position, limit - position);
    origin += position;
    limit -= position;
    ByteBuffer free = data.asByteBuffer(limit, capacity - limit);
    try {
      while (free.hasRemaining() && !last) {
        last = source.read(free) < 0;
      }
    } catch (IOException e) {
      throw file.unreadable(e);
    }
    limit += free.position();
    data.setByte(limit, (byte) '\n');
  }

  /** Where the text of a file starts. A file that plainly is no UTF-8 text is refused. */
  int skipByteOrderMark() {
    int head = limit < 2 ? -1 : data.getIntAt(0);
    int pair = head & 0xFFFF;
    if (pair == 0xFEFF || pair == 0xFFFE) {
      throw notText(
          "the file starts with the byte-order mark of UTF-16", ENCODING_HINT.formatted("UTF-16"));
    }
    if (limit >= Integer.BYTES && ((head & 0xFF00FF00) == 0 || (head & 0x00FF00FF) == 0)) {
      throw notText(
          "the file has NUL bytes, as UTF-16 has",
          ENCODING_HINT.formatted(pair < 0x100 ? "UTF-16LE" : "UTF-16BE"));
    }
    if (pair == 0x8B1F) {
      throw notText("the file is compressed with gzip", "Give its name the ending .gz.");
    }
    if (limit >= Integer.BYTES && (head == 0x04034B50 || head == 0xFD2FB528)) {
      throw notText("the file is a workbook or an archive, not text", "Export or unpack it first.");
    }
    return limit >= 3 && (head & 0xFFFFFF) == BYTE_ORDER_MARK ? 3 : 0;
  }

  public void requireUtf8(int from, int to) {
    int bad = Words.firstInvalidUtf8(data, from, to);
    if (bad < to) {
      throw new BadText(
          ErrorCode.CORRUPT_FILE,
          offset(bad),
          null,
          "the byte 0x%02X is not UTF-8".formatted(data.getByte(bad)),
          ENCODING_HINT.formatted("windows-1252"));
    }
  }

  private static BadText notText(String problem, String hint) {
    return new BadText(ErrorCode.CORRUPT_FILE, 0, null, problem, hint);
  }

  private void grow() {
    if (capacity >= MOST_RECORD_BYTES) {
      throw new BadText(
          ErrorCode.LIMIT_EXCEEDED,
          origin,
          null,
          "the record that starts here is longer than " + (MOST_RECORD_BYTES >> 20) + " MiB",
          "Look for a quote or bracket that is not closed.");
    }
    capacity = Math.min(MOST_RECORD_BYTES, 2 * capacity);
    data = allocator.grow(data, limit, withCopies(capacity));
  }

  private static long withCopies(int capacity) {
    return 2L * capacity + Buffer.PADDING + SPARE_BYTES;
  }

  @Override
  public void close() {
    data.close();
    try {
      source.close();
    } catch (IOException e) {
      throw file.unreadable(e);
    }
  }
}
