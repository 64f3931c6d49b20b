package quern.rdd.fs.remote;

import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import quern.rdd.fs.OpenFile;

/**
 * Turns many small reads into few large ones, for a store where each costs a round trip. A reader
 * of columns moves through several parts of a file by turns, so each part has a window of its own,
 * which grows for as long as the reader goes on from its end.
 */
public final class ReadAhead implements OpenFile {
  static final int FIRST_WINDOW_BYTES = 128 << 10;
  static final int MOST_BYTES_HELD = 16 << 20;
  private static final int GROWTH = 4;

  private final OpenFile file;
  private final long size;

  /** By their starts. No two overlap. */
  private final TreeMap<Long, Window> windows = new TreeMap<>();

  private long bytesHeld;
  private long clock;

  /** Takes over {@code file}, which has {@code size} bytes. */
  public ReadAhead(OpenFile file, long size) {
    this.file = file;
    this.size = size;
  }

  @Override
  public synchronized void readFully(long position, ByteBuffer target) {
    long origin = position - target.position();
    while (target.hasRemaining()) {
      long next = origin + target.position();
      Window before = windowAtOrBefore(next);
      if (before != null && next < before.end()) {
        before.copy(next, target);
      } else if (target.remaining() > MOST_BYTES_HELD / 2 || next + target.remaining() > size) {
        file.readFully(next, target);
      } else {
        fetch(next, target.remaining(), before).copy(next, target);
      }
    }
  }

  private @Nullable Window windowAtOrBefore(long position) {
    Map.Entry<Long, Window> entry = windows.floorEntry(position);
    return entry == null ? null : entry.getValue();
  }

  private Window fetch(long position, int needed, @Nullable Window before) {
    int length = Math.max(needed, FIRST_WINDOW_BYTES);
    long earliest = before == null ? 0 : before.end();
    if (before != null && position == earliest) {
      length = Math.max(length, Math.min(before.bytes.length * GROWTH, shareBeside(before)));
      drop(before);
    }
    // A footer is read from its end, so a window that meets the end of the file reaches back.
    long start = Math.max(earliest, Math.min(position, size - FIRST_WINDOW_BYTES));
    long end =
        Math.min(position + length, Objects.requireNonNullElse(windows.higherKey(position), size));
    while (bytesHeld + end - start > MOST_BYTES_HELD) {
      drop(Collections.min(windows.values(), Comparator.comparingLong(window -> window.usedAt)));
    }
    Window window = new Window(start, new byte[(int) (end - start)]);
    file.readFully(start, ByteBuffer.wrap(window.bytes));
    windows.put(start, window);
    bytesHeld += window.bytes.length;
    return window;
  }

  /**
   * The size that leaves room for every window that was in use during the life of {@code spent}.
   */
  private int shareBeside(Window spent) {
    long inUse = windows.values().stream().filter(window -> window.usedAt > spent.madeAt).count();
    return (int) (MOST_BYTES_HELD / 2 / inUse);
  }

  private void drop(Window window) {
    windows.remove(window.start);
    bytesHeld -= window.bytes.length;
  }

  @Override
  public synchronized void close() {
    windows.clear();
    bytesHeld = 0;
    file.close();
  }

  private final class Window {
    final long start;
    final byte[] bytes;
    final long madeAt = clock;
    long usedAt;

    Window(long start, byte[] bytes) {
      this.start = start;
      this.bytes = bytes;
    }

    long end() {
      return start + bytes.length;
    }

    void copy(long position, ByteBuffer target) {
      int offset = (int) (position - start);
      target.put(bytes, offset, Math.min(target.remaining(), bytes.length - offset));
      usedAt = ++clock;
    }
  }
}
