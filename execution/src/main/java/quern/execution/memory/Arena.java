package quern.execution.memory;

import java.util.ArrayList;
import java.util.List;
import quern.error.ErrorCode;
import quern.error.QuernException;

/**
 * All the memory of one query or table. Closing it frees whatever is left, so code need not guard
 * each buffer against an exception; on a path that succeeds, every buffer is closed by its owner.
 */
public final class Arena implements AutoCloseable {
  private final BufferPool pool;
  private final List<Allocator> allocators = new ArrayList<>();
  private boolean closed;

  Arena(BufferPool pool) {
    this.pool = pool;
  }

  /** An allocator for one task, so that threads do not contend. */
  public synchronized Allocator newAllocator() {
    if (closed) {
      throw new QuernException(ErrorCode.ALREADY_CLOSED, "The query is closed");
    }
    Allocator allocator = new Allocator(pool);
    allocators.add(allocator);
    return allocator;
  }

  /** The bytes of the buffers that nobody has closed yet. */
  public synchronized long liveBytes() {
    return allocators.stream().mapToLong(Allocator::liveBytes).sum();
  }

  /** Frees every buffer. No thread may be using one. */
  @Override
  public synchronized void close() {
    closed = true;
    allocators.forEach(Allocator::freeAll);
    allocators.clear();
  }
}
