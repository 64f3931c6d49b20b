package quern.execution.memory;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.memory.RootAllocator;
import org.jspecify.annotations.Nullable;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.rdd.memory.MemoryBudget;
import quern.rdd.memory.Reservation;

/**
 * A session's off-heap memory. Blocks in use count against the budget. Freed blocks are kept while
 * the budget has room, since touching fresh pages costs more than most kernels do.
 */
public final class BufferPool implements AutoCloseable {
  private static final long MOST_IDLE_BYTES = 512L << 20;

  /** A refused block of this part of the budget is itself the cause, whatever else is held. */
  private static final int LARGE_PART = 4;

  private final MemoryBudget budget;
  private final Reservation inUse;

  /** Counts what has been promised to {@link Claim}s, whether or not they have allocated it. */
  private final MemoryBudget claims;

  private final List<ArrayDeque<ArrowBuf>> idle = new ArrayList<>();
  private final AtomicLong idleBytes = new AtomicLong();
  private final BufferAllocator arrow = new RootAllocator();

  public BufferPool(MemoryBudget budget) {
    this.budget = budget;
    this.claims = new MemoryBudget(budget.limit() / 8 * 5);
    this.inUse = budget.reserve("batches and hash tables");
    for (int i = 0; i < SizeClasses.COUNT; i++) {
      idle.add(new ArrayDeque<>());
    }
  }

  /** Memory with one lifetime, such as a query's or a table's. */
  public Arena newArena() {
    return new Arena(this);
  }

  /** The allocator that owns every block, for vectors that share them. */
  public BufferAllocator arrowAllocator() {
    return arrow;
  }

  /** The most that the broadcast tables of all queries may take together. */
  public long broadcastBytes() {
    return budget.limit() / 2;
  }

  /** A claim of {@code bytes} for a broadcast table, or null if there is no room for one. */
  public synchronized @Nullable Claim claimBroadcast(long bytes) {
    Claim claim = newClaim(() -> Math.max(broadcastBytes() - claims.used(), limit() / 1024));
    return claim.covers(bytes) ? claim : null;
  }

  Claim newClaim(LongSupplier share) {
    return new Claim(budget, claims.reserve("a claim"), share);
  }

  long limit() {
    return budget.limit();
  }

  ArrowBuf take(int sizeClass) {
    long bytes = SizeClasses.bytes(sizeClass);
    if (bytes < budget.limit() / LARGE_PART) {
      inUse.grow(bytes);
    } else if (!inUse.tryGrow(bytes)) {
      throw tooLarge(bytes);
    }
    ArrowBuf block = pollIdle(sizeClass);
    if (block != null) {
      return block;
    }
    if (idleBytes.get() > idleLimit()) {
      freeIdle();
    }
    try {
      return arrow.buffer(bytes + Buffer.PADDING);
    } catch (OutOfMemoryError | OutOfMemoryException e) {
      inUse.shrink(bytes);
      throw new QuernException(ErrorCode.OUT_OF_MEMORY, "The system refused " + bytes + " bytes", e)
          .withHint("Set `memory` to what this machine has free.");
    }
  }

  void give(ArrowBuf block, int sizeClass) {
    long bytes = SizeClasses.bytes(sizeClass);
    inUse.shrink(bytes);
    if (block.refCnt() > 1 || idleBytes.get() + bytes > idleLimit()) {
      block.close();
      return;
    }
    idleBytes.addAndGet(bytes);
    ArrayDeque<ArrowBuf> blocks = idle.get(sizeClass);
    synchronized (blocks) {
      blocks.push(block);
    }
  }

  /** Frees the idle blocks. Every arena must be closed by now. */
  @Override
  public void close() {
    freeIdle();
    assert inUse.size() == 0 : inUse.size() + " bytes are still in use";
    assert claims.used() == 0 : claims.used() + " bytes are still claimed";
    inUse.close();
    // A caller may still hold exported vectors, which free their blocks when closed.
    if (arrow.getAllocatedMemory() == 0) {
      arrow.close();
    }
  }

  private QuernException tooLarge(long bytes) {
    return new QuernException(
            ErrorCode.OUT_OF_MEMORY,
            String.format(
                Locale.ROOT,
                "One value, or one column of a batch, needs %,d bytes, which the memory budget of %,d cannot give",
                bytes,
                budget.limit()))
        .withHint("Raise the `memory` setting, or lower `batch.rows` if many values are large.");
  }

  private long idleLimit() {
    return Math.min(MOST_IDLE_BYTES, budget.limit() - budget.used());
  }

  private @Nullable ArrowBuf pollIdle(int sizeClass) {
    ArrayDeque<ArrowBuf> blocks = idle.get(sizeClass);
    ArrowBuf block;
    synchronized (blocks) {
      block = blocks.poll();
    }
    if (block != null) {
      idleBytes.addAndGet(-SizeClasses.bytes(sizeClass));
    }
    return block;
  }

  private void freeIdle() {
    for (int sizeClass = 0; sizeClass < SizeClasses.COUNT; sizeClass++) {
      for (ArrowBuf block = pollIdle(sizeClass); block != null; block = pollIdle(sizeClass)) {
        block.close();
      }
    }
  }
}
