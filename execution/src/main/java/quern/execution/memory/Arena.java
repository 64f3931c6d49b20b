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
  private final List<Blocks> tasks = new ArrayList<>();
  private boolean closed;

  Arena(BufferPool pool) {
    this.pool = pool;
  }

  /** An allocator for one task, so that threads do not contend. */
  public synchronized Allocator newAllocator() {
    if (closed) {
      throw new QuernException(ErrorCode.ALREADY_CLOSED, "The query is closed");
    }
    Blocks blocks = new Blocks(pool);
    tasks.add(blocks);
    return new Allocator(blocks, null);
  }

  /** The bytes of the buffers that nobody has closed yet. */
  public synchronized long liveBytes() {
    return tasks.stream().mapToLong(Blocks::liveBytes).sum();
  }

  /** Frees every buffer. No thread may be using one. */
  @Override
  public synchronized void close() {
    closed = true;
    tasks.forEach(Blocks::freeAll);
    tasks.clear();
  }
}
