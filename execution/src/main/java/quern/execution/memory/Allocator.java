package quern.execution.memory;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.ArrowBuf;
import org.jspecify.annotations.Nullable;
import quern.error.ErrorCode;
import quern.error.QuernException;

/**
 * Hands out buffers to one task. It reuses the block freed last, which is still in the processor's
 * cache. Any thread may close a buffer, also after the task has ended.
 */
public final class Allocator {
  private static final int LARGEST_KEPT_CLASS = SizeClasses.of(256 << 10);
  private static final long MOST_KEPT_BYTES = 2 << 20;

  private final BufferPool pool;
  private final List<Buffer> live = new ArrayList<>();
  private final Map<Integer, ArrayDeque<ArrowBuf>> kept = new HashMap<>();
  private long keptBytes;
  private boolean keeping = true;
  private volatile boolean closed;

  Allocator(BufferPool pool) {
    this.pool = pool;
  }

  /** A buffer of at least {@code bytes} bytes, with arbitrary content. */
  public Buffer allocate(long bytes) {
    int sizeClass = SizeClasses.of(bytes);
    Buffer reused = reuse(sizeClass);
    // Outside the monitor: to make room, the budget may close other tasks' buffers.
    return reused != null ? reused : adopt(pool.take(sizeClass), sizeClass);
  }

  /** A buffer whose whole capacity is zero. */
  public Buffer allocateZeroed(long bytes) {
    Buffer buffer = allocate(bytes);
    buffer.fill(0, buffer.capacity(), (byte) 0);
    return buffer;
  }

  /**
   * {@code buffer} if it has room for {@code bytes}; otherwise one at least twice as large with the
   * same first {@code usedBytes}, and {@code buffer} is closed.
   */
  public Buffer grow(Buffer buffer, long usedBytes, long bytes) {
    if (bytes <= buffer.capacity()) {
      return buffer;
    }
    Buffer larger = allocate(Math.max(bytes, buffer.capacity() * 2));
    larger.copyFrom(0, buffer, 0, usedBytes);
    buffer.close();
    return larger;
  }

  /** Like {@link #grow}, but keeps the whole capacity and zeroes what it adds. */
  public Buffer growZeroed(Buffer buffer, long bytes) {
    long before = buffer.capacity();
    Buffer larger = grow(buffer, before, bytes);
    if (larger != buffer) {
      larger.fill(before, larger.capacity() - before, (byte) 0);
    }
    return larger;
  }

  /** Stops keeping freed blocks, as when the task has ended. Live buffers stay valid. */
  public synchronized void retire() {
    keeping = false;
    kept.forEach((sizeClass, blocks) -> blocks.forEach(block -> pool.give(block, sizeClass)));
    kept.clear();
    keptBytes = 0;
  }

  private synchronized @Nullable Buffer reuse(int sizeClass) {
    ArrayDeque<ArrowBuf> blocks = kept.get(sizeClass);
    if (blocks == null || blocks.isEmpty()) {
      return null;
    }
    keptBytes -= SizeClasses.bytes(sizeClass);
    return adopt(blocks.pop(), sizeClass);
  }

  private synchronized Buffer adopt(ArrowBuf block, int sizeClass) {
    if (closed) {
      pool.give(block, sizeClass);
      throw new QuernException(ErrorCode.ALREADY_CLOSED, "The query is closed");
    }
    Buffer buffer = new Buffer(block, SizeClasses.bytes(sizeClass), this);
    buffer.slot = live.size();
    live.add(buffer);
    return buffer;
  }

  synchronized void recycle(Buffer buffer) {
    if (closed) {
      return;
    }
    Buffer last = live.remove(live.size() - 1);
    if (last != buffer) {
      last.slot = buffer.slot;
      live.set(buffer.slot, last);
    }
    int sizeClass = SizeClasses.of(buffer.capacity());
    ArrowBuf block = buffer.arrowBuf();
    if (keeping
        && sizeClass <= LARGEST_KEPT_CLASS
        && keptBytes < MOST_KEPT_BYTES
        && block.refCnt() == 1) {
      kept.computeIfAbsent(sizeClass, unused -> new ArrayDeque<>()).push(block);
      keptBytes += buffer.capacity();
    } else {
      pool.give(block, sizeClass);
    }
  }

  synchronized long liveBytes() {
    return live.stream().mapToLong(Buffer::capacity).sum();
  }

  synchronized void freeAll() {
    retire();
    closed = true;
    for (Buffer buffer : live) {
      buffer.invalidate();
      pool.give(buffer.arrowBuf(), SizeClasses.of(buffer.capacity()));
    }
    live.clear();
  }

  boolean isClosed() {
    return closed;
  }
}
