package quern.execution.memory;

import java.util.Arrays;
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
import quern.execution.jit.OutOfLine;
import quern.rdd.memory.MemoryBudget;
import quern.rdd.memory.Reservation;

/**
 * A session's off-heap memory. Blocks in use count against the budget. Freed blocks are kept while
 * the budget has room, since touching fresh pages costs more than most kernels do.
 */
public final class BufferPool implements AutoCloseable {
  private static final long MOST_IDLE_BYTES = 512L << 20;

  private static final int CORES_A_SHARD = 4;

  /** A refused block of this part of the budget is itself the cause, whatever else is held. */
  private static final int LARGE_PART = 4;

  private final MemoryBudget budget;
  private final Reservation inUse;

  /** Counts what has been promised to {@link Claim}s, whether or not they have allocated it. */
  private final MemoryBudget claims;

  private final IdleBlocks[] shards =
      new IdleBlocks[Math.max(1, Runtime.getRuntime().availableProcessors() / CORES_A_SHARD)];

  /** The bytes of all blocks, in use or idle. */
  private final AtomicLong ownedBytes = new AtomicLong();

  private final BufferAllocator arrow = new RootAllocator();

  public BufferPool(MemoryBudget budget) {
    this.budget = budget;
    this.claims = new MemoryBudget(budget.limit() / 8 * 5);
    this.inUse = budget.reserve("batches and hash tables");
    Arrays.setAll(shards, unused -> new IdleBlocks());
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

  long fairShare() {
    return budget.fairShare();
  }

  /** The idle blocks that the calling thread shares with few others. */
  IdleBlocks shard() {
    return shards[Math.floorMod(Thread.currentThread().hashCode(), shards.length)];
  }

  /**
   * Counts {@code bytes} against the budget, and {@code spare} more if it has ample room.
   *
   * @return what it counted beyond {@code bytes}
   */
  long reserve(long bytes, long spare) {
    if (budget.used() + bytes + spare < budget.limit() / 2 && inUse.tryGrow(bytes + spare)) {
      return spare;
    }
    if (bytes < budget.limit() / LARGE_PART) {
      inUse.grow(bytes);
    } else if (!inUse.tryGrow(bytes)) {
      throw tooLarge(bytes);
    }
    return 0;
  }

  void release(long bytes) {
    inUse.shrink(bytes);
  }

  /** A block, for which the caller has reserved the bytes. */
  ArrowBuf take(int sizeClass, IdleBlocks shard) {
    ArrowBuf block = shard.poll(sizeClass);
    return block != null
        ? block
        : OutOfLine.get(() -> newBlock(SizeClasses.bytes(sizeClass), shard));
  }

  /** Takes a block back. The caller releases its bytes. */
  void give(ArrowBuf block, int sizeClass, IdleBlocks shard) {
    long bytes = SizeClasses.bytes(sizeClass);
    if (block.refCnt() > 1 || ownedBytes.get() - inUse.size() + bytes > idleLimit()) {
      ownedBytes.addAndGet(-bytes);
      block.close();
    } else {
      shard.add(block, sizeClass);
    }
  }

  /** Frees the idle blocks. Every arena must be closed by now. */
  @Override
  public void close() {
    freeIdle(Long.MAX_VALUE, shard());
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

  private ArrowBuf newBlock(long bytes, IdleBlocks shard) {
    long excess = ownedBytes.get() + bytes - inUse.size() - idleLimit();
    if (excess > 0) {
      freeIdle(excess, shard);
    }
    try {
      ArrowBuf block = arrow.buffer(bytes + Buffer.PADDING);
      ownedBytes.addAndGet(bytes);
      return block;
    } catch (OutOfMemoryError | OutOfMemoryException e) {
      inUse.shrink(bytes);
      throw new QuernException(ErrorCode.OUT_OF_MEMORY, "The system refused " + bytes + " bytes", e)
          .withHint("Set `memory` to what this machine has free.");
    }
  }

  private void freeIdle(long bytes, IdleBlocks first) {
    long freed = first.free(bytes);
    for (int i = 0; i < shards.length && freed < bytes; i++) {
      freed += shards[i].free(bytes - freed);
    }
    ownedBytes.addAndGet(-freed);
  }
}
