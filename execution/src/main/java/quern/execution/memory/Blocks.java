package quern.execution.memory;

import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.jspecify.annotations.Nullable;
import quern.error.ErrorCode;
import quern.error.QuernException;

/**
 * The memory of one task's allocators. It reuses the block freed last, which is still in the
 * processor's cache. Its monitor also guards those allocators' counts.
 */
final class Blocks {
  private static final int LARGEST_KEPT_CLASS = SizeClasses.of(256 << 10);
  private static final long MOST_KEPT_BYTES = 2 << 20;
  private static final int KEPT_PART_OF_SHARE = 16;

  /** The budget is taken in steps of up to this size, so that tasks seldom meet there. */
  private static final long MOST_CREDIT_BYTES = 1 << 20;

  private static final int CREDIT_PART_OF_SHARE = 128;

  /** A task's share counts as if so many ran at least, since others may soon start. */
  private static final int FEWEST_TASKS = 8;

  private final BufferPool pool;
  private final IdleBlocks shard;
  private final long creditStep;
  private final long mostKeptBytes;
  private final List<Buffer> live = new ArrayList<>();

  /** For each size class, the buffer freed last, which leads to the one before. */
  private final @Nullable Buffer[] kept = new Buffer[LARGEST_KEPT_CLASS + 1];

  private long keptBytes;

  /** Bytes that count against the budget, and that no block has yet. */
  private long credit;

  private boolean keeping = true;
  private volatile boolean closed;

  Blocks(BufferPool pool) {
    this.pool = pool;
    this.shard = pool.shard();
    long share = Math.min(pool.fairShare(), pool.limit() / FEWEST_TASKS);
    this.creditStep = Math.min(MOST_CREDIT_BYTES, share / CREDIT_PART_OF_SHARE);
    this.mostKeptBytes = Math.min(MOST_KEPT_BYTES, share / KEPT_PART_OF_SHARE);
  }

  BufferPool pool() {
    return pool;
  }

  Buffer allocate(int sizeClass, Allocator owner) {
    Buffer reused = reuse(sizeClass, owner);
    if (reused != null) {
      return reused;
    }
    long bytes = SizeClasses.bytes(sizeClass);
    if (!spend(bytes)) {
      // Outside the monitor: to make room, the budget may close other tasks' buffers.
      refund(pool.reserve(bytes, creditStep));
    }
    return adopt(pool.take(sizeClass, shard), sizeClass, owner);
  }

  synchronized void retire() {
    keeping = false;
    for (int sizeClass = 0; sizeClass < kept.length; sizeClass++) {
      for (Buffer freed = kept[sizeClass]; freed != null; freed = freed.nextKept) {
        give(freed.arrowBuf(), sizeClass);
      }
      kept[sizeClass] = null;
    }
    keptBytes = 0;
    refund(0);
  }

  synchronized void recycle(Buffer buffer, Allocator owner) {
    if (closed) {
      return;
    }
    owner.count(-buffer.capacity());
    Buffer last = live.remove(live.size() - 1);
    if (last != buffer) {
      last.slot = buffer.slot;
      live.set(buffer.slot, last);
    }
    int sizeClass = SizeClasses.of(buffer.capacity());
    ArrowBuf block = buffer.arrowBuf();
    if (keeping
        && sizeClass <= LARGEST_KEPT_CLASS
        && keptBytes < mostKeptBytes
        && block.refCnt() == 1) {
      buffer.nextKept = kept[sizeClass];
      kept[sizeClass] = buffer;
      keptBytes += buffer.capacity();
    } else {
      give(block, sizeClass);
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
      give(buffer.arrowBuf(), SizeClasses.of(buffer.capacity()));
    }
    live.clear();
  }

  boolean isClosed() {
    return closed;
  }

  private synchronized @Nullable Buffer reuse(int sizeClass, Allocator owner) {
    Buffer freed = sizeClass < kept.length ? kept[sizeClass] : null;
    if (freed == null) {
      return null;
    }
    kept[sizeClass] = freed.nextKept;
    keptBytes -= freed.capacity();
    return adopt(freed.arrowBuf(), sizeClass, owner);
  }

  private synchronized Buffer adopt(ArrowBuf block, int sizeClass, Allocator owner) {
    if (closed) {
      give(block, sizeClass);
      throw new QuernException(ErrorCode.ALREADY_CLOSED, "The query is closed");
    }
    Buffer buffer = new Buffer(block, SizeClasses.bytes(sizeClass), owner);
    buffer.slot = live.size();
    live.add(buffer);
    owner.count(buffer.capacity());
    return buffer;
  }

  private void give(ArrowBuf block, int sizeClass) {
    pool.give(block, sizeClass, shard);
    refund(SizeClasses.bytes(sizeClass));
  }

  private synchronized boolean spend(long bytes) {
    if (credit < bytes) {
      return false;
    }
    credit -= bytes;
    return true;
  }

  private synchronized void refund(long bytes) {
    credit += bytes;
    if (credit > (keeping ? 2 * creditStep : 0)) {
      long left = keeping ? creditStep : 0;
      pool.release(credit - left);
      credit = left;
    }
  }
}
