package quern.execution.memory;

import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import quern.execution.jit.OutOfLine;

/**
 * Hands out buffers to one task, and counts them. Any thread may close a buffer, also after the
 * task has ended.
 */
public final class Allocator {
  private final Blocks blocks;
  private final @Nullable Allocator parent;
  private long heldBytes;
  private long peakBytes;
  private long takenBytes;
  private long spilledBytes;

  Allocator(Blocks blocks, @Nullable Allocator parent) {
    this.blocks = blocks;
    this.parent = parent;
  }

  /** An allocator of the same memory, with counts of its own that also add to this one's. */
  public Allocator child() {
    return new Allocator(blocks, this);
  }

  /** A buffer of at least {@code bytes} bytes, with arbitrary content. */
  public Buffer allocate(long bytes) {
    return OutOfLine.get(() -> blocks.allocate(SizeClasses.of(bytes), this));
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

  /** An empty claim, which may grow to what {@code share} says at the time. */
  public Claim newClaim(LongSupplier share) {
    return blocks.pool().newClaim(share);
  }

  /** The session's whole budget. */
  public long budgetBytes() {
    return blocks.pool().limit();
  }

  /** Counts memory that its user holds but got elsewhere; a negative amount takes it off. */
  public void charge(long bytes) {
    synchronized (blocks) {
      count(bytes);
    }
  }

  /** Notes that its user has written so much to disk. */
  public void chargeSpill(long bytes) {
    synchronized (blocks) {
      for (Allocator level = this; level != null; level = level.parent) {
        level.spilledBytes += bytes;
      }
    }
  }

  /** The bytes of its open buffers, and those that were charged to it. */
  public long heldBytes() {
    synchronized (blocks) {
      return heldBytes;
    }
  }

  public long peakBytes() {
    synchronized (blocks) {
      return peakBytes;
    }
  }

  /** All that it has ever counted, which unlike the others no thread can lower by a close. */
  public long takenBytes() {
    synchronized (blocks) {
      return takenBytes;
    }
  }

  public long spilledBytes() {
    synchronized (blocks) {
      return spilledBytes;
    }
  }

  /** Stops keeping freed blocks, as when the task has ended. Live buffers stay valid. */
  public void retire() {
    blocks.retire();
  }

  /** Frees every buffer of the task, for good. No thread may be using one. */
  public void freeAll() {
    blocks.freeAll();
  }

  void recycle(Buffer buffer) {
    OutOfLine.run(() -> blocks.recycle(buffer, this));
  }

  /** The caller holds the monitor of the blocks. */
  void count(long bytes) {
    for (Allocator level = this; level != null; level = level.parent) {
      level.heldBytes += bytes;
      level.takenBytes += Math.max(0, bytes);
      level.peakBytes = Math.max(level.peakBytes, level.heldBytes);
    }
  }

  boolean isClosed() {
    return blocks.isClosed();
  }
}
