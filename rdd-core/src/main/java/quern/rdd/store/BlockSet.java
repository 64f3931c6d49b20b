package quern.rdd.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NoSuchElementException;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import quern.error.QuernException;
import quern.rdd.CacheUsage;
import quern.rdd.CloseableIterator;
import quern.rdd.ShuffleSerializer;
import quern.rdd.TaskContext;
import quern.rdd.TaskMetrics;
import quern.rdd.memory.Reservation;
import quern.rdd.spill.SpillFile;
import quern.rdd.spill.SpillInput;
import quern.rdd.spill.SpillOutput;

/**
 * The blocks of one map output or cached partition, in numbered slots. One task adds them, and then
 * any may read them. At any time, on any thread, the set may be evicted: its blocks are then moved
 * to its file or, if it is droppable, lost.
 */
final class BlockSet<B> {
  private final BlockStore store;
  private final String owner;
  private final ShuffleSerializer<B> serializer;
  private final boolean droppable;
  private final Reservation heap;
  private final TaskMetrics writer;
  private volatile boolean beingEvicted;
  private volatile boolean lost;
  private volatile long lastUsed;

  // Guarded by this.
  private final Map<Integer, Slot<B>> slots = new TreeMap<>();
  private @Nullable SpillFile file;
  private long residentBytes;
  private long reservedBytes;
  private boolean hasResident;
  private long fingerprint;

  /** Where the blocks of a slot from number {@code first} lie in the file. */
  private record Segment(long from, long to, int first, int count) {}

  /** The first {@code spilled} blocks are in the segments, and the others are resident. */
  private static final class Slot<B> {
    final NavigableMap<Integer, Segment> segments = new TreeMap<>();
    final List<B> resident = new ArrayList<>();
    int spilled;
    long bytes;
    long rows;
  }

  /**
   * An empty set.
   *
   * @param owner names the shuffle or cache, of which this is a part
   * @param writer is charged with what the set spills
   */
  BlockSet(
      BlockStore store,
      String owner,
      ShuffleSerializer<B> serializer,
      boolean droppable,
      TaskMetrics writer) {
    this.store = store;
    this.owner = owner;
    this.serializer = serializer;
    this.droppable = droppable;
    this.heap = store.memory.reserveHeap(owner);
    this.writer = writer;
  }

  /** Takes over the caller's reference to {@code block}. */
  void add(int slot, B block) {
    long bytes = serializer.sizeInBytes(block);
    // A block off the heap has been counted by its allocator.
    boolean fits = !isOnHeap() || heap.tryGrow(bytes);
    append(slot, block, bytes, fits && isOnHeap() ? bytes : 0);
    if (fits) {
      store.keepToShare(this);
    } else {
      evict();
    }
  }

  private synchronized void append(int number, B block, long bytes, long reserved) {
    if (lost) {
      serializer.release(block);
      heap.shrink(reserved);
      return;
    }
    Slot<B> slot = slots.computeIfAbsent(number, unused -> new Slot<>());
    slot.resident.add(block);
    slot.bytes += bytes;
    slot.rows += serializer.rowCount(block);
    fingerprint += serializer.fingerprint(block) * weightOf(number);
    reservedBytes += reserved;
    hasResident = true;
    lastUsed = System.nanoTime();
    store.charge(this, bytes, residentBytes == 0);
    residentBytes += bytes;
  }

  /** Scattered, so that rows which move between slots do not cancel out. */
  private static long weightOf(int slot) {
    return new SplittableRandom(slot).nextLong() | 1;
  }

  /** Tells, most likely, whether another set got the same blocks. It outlasts them. */
  synchronized long fingerprint() {
    return fingerprint;
  }

  /** Adds each slot's sizes to the totals of the same index. */
  synchronized void addSizesTo(long[] bytes, long[] rows) {
    slots.forEach(
        (number, slot) -> {
          bytes[number] += slot.bytes;
          rows[number] += slot.rows;
        });
  }

  /** The blocks of a slot, each a reference for the caller to release. */
  synchronized CloseableIterator<B> read(int number, TaskContext task) {
    checkNotLost();
    lastUsed = System.nanoTime();
    Slot<B> slot = slots.get(number);
    if (slot == null) {
      return CloseableIterator.empty();
    }
    // Droppable blocks are on the heap, so they outlive an eviction in a reader's hands.
    return droppable
        ? CloseableIterator.<B>of(List.copyOf(slot.resident))
        : new Reader(slot, slot.spilled + slot.resident.size(), task);
  }

  /** Checks now what {@link #read} would check as it went. */
  void verify(int number) {
    for (Segment segment : segmentsOf(number)) {
      try (SpillInput in = open(segment)) {
        in.verify();
      } catch (QuernException e) {
        throw lostIfDamaged(e);
      }
    }
  }

  private synchronized List<Segment> segmentsOf(int number) {
    Slot<B> slot = slots.get(number);
    return slot == null ? List.of() : List.copyOf(slot.segments.values());
  }

  /** That of a cached partition, which is on the heap or in the file. */
  synchronized CacheUsage usage() {
    long onDisk =
        slots.values().stream()
            .flatMap(slot -> slot.segments.values().stream())
            .mapToLong(segment -> segment.to() - segment.from())
            .sum();
    return lost ? CacheUsage.NONE : new CacheUsage(1, reservedBytes, onDisk);
  }

  /** When it was last written or read, by {@link System#nanoTime}. */
  long lastUsed() {
    return lastUsed;
  }

  boolean isLost() {
    return lost;
  }

  boolean isOnHeap() {
    return serializer.isOnHeap();
  }

  boolean isBeingEvicted() {
    return beingEvicted;
  }

  /**
   * A cache that is too large would keep nothing useful if its partitions pushed each other out.
   */
  boolean yieldsTo(BlockSet<?> other) {
    return this == other || !droppable || !owner.equals(other.owner);
  }

  /** Frees the memory. If that fails, as on a full disk, the blocks stay where they are. */
  synchronized void evict() {
    if (droppable) {
      release();
    } else if (hasResident) {
      beingEvicted = true;
      try {
        store.memory.withoutReclaiming(this::spill);
      } finally {
        beingEvicted = false;
      }
    }
  }

  synchronized void release() {
    lost = true;
    freeResident();
    if (file != null) {
      file.close();
    }
  }

  private void spill() {
    if (file == null) {
      file = store.spills.newFile(writer::addSpillBytes);
    }
    Map<Slot<B>, Segment> written = new HashMap<>();
    try (SpillOutput out = file.append()) {
      for (Slot<B> slot : slots.values()) {
        if (!slot.resident.isEmpty()) {
          written.put(slot, write(slot, out));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (QuernException e) {
      if (!file.isDamaged()) {
        throw e;
      }
      release();
      return;
    }
    written.forEach(
        (slot, segment) -> {
          slot.segments.put(segment.first(), segment);
          slot.spilled += segment.count();
        });
    freeResident();
  }

  private Segment write(Slot<B> slot, SpillOutput out) throws IOException {
    long from = out.mark();
    for (B block : slot.resident) {
      serializer.write(block, out);
    }
    return new Segment(from, out.mark(), slot.spilled, slot.resident.size());
  }

  private void freeResident() {
    for (Slot<B> slot : slots.values()) {
      slot.resident.forEach(serializer::release);
      slot.resident.clear();
    }
    heap.shrink(reservedBytes);
    reservedBytes = 0;
    hasResident = false;
    store.discharge(this, residentBytes);
    residentBytes = 0;
  }

  private void checkNotLost() {
    if (lost) {
      throw new LostBlockException(owner, null);
    }
  }

  private synchronized SpillInput open(Segment segment) {
    checkNotLost();
    return requireNonNull(file).open(segment.from(), segment.to());
  }

  private synchronized RuntimeException lostIfDamaged(QuernException failure) {
    if (file == null || !file.isDamaged()) {
      return failure;
    }
    release();
    return new LostBlockException(owner, failure);
  }

  /** Takes one block at a time, so that those which it has not reached can still be evicted. */
  private final class Reader implements CloseableIterator<B> {
    private final Slot<B> slot;
    private final int count;
    private final TaskContext task;
    private int index;
    private @Nullable SpillInput in;
    private int endOfInput;

    Reader(Slot<B> slot, int count, TaskContext task) {
      this.slot = slot;
      this.count = count;
      this.task = task;
    }

    @Override
    public boolean hasNext() {
      return index < count;
    }

    @Override
    public B next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      try {
        B block = in != null && index < endOfInput ? serializer.read(in, task) : seek();
        index++;
        return block;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      } catch (QuernException e) {
        throw lostIfDamaged(e);
      }
    }

    @Override
    public void close() {
      if (in != null) {
        in.close();
        in = null;
      }
    }

    private B seek() throws IOException {
      close();
      Segment segment;
      synchronized (BlockSet.this) {
        checkNotLost();
        if (index >= slot.spilled) {
          return serializer.retain(slot.resident.get(index - slot.spilled));
        }
        segment = requireNonNull(slot.segments.floorEntry(index)).getValue();
      }
      SpillInput opened = open(segment);
      in = opened;
      endOfInput = segment.first() + segment.count();
      for (int delivered = segment.first(); delivered < index; delivered++) {
        serializer.release(serializer.read(opened, task));
      }
      return serializer.read(opened, task);
    }
  }
}
