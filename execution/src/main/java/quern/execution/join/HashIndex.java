package quern.execution.join;

import java.util.Arrays;
import java.util.Collections;
import org.jspecify.annotations.Nullable;
import quern.execution.hash.RowHashes;
import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;
import quern.execution.vector.Ordering;
import quern.execution.vector.Vector;

/**
 * The index of any keys: open addressing with one slot for each distinct key, holding half of its
 * hash and the first row of its chain. The top bits of a hash pick one of several regions, which
 * threads fill apart.
 */
final class HashIndex implements JoinIndex {
  private static final int CHUNK = 4096;
  private static final long HASH_HALF = 0xFFFFFFFF00000000L;

  private final Vector[] keys;
  private final boolean[] nullsMatch;
  private final Buffer slots;
  private final int shift;
  private final Buffer links;
  private final boolean unique;

  /** The bits of a slot's number that a collision may change: it stays in its region. */
  private long regionMask;

  /** Borrows {@code keys} for as long as it is open. */
  HashIndex(Vector[] keys, boolean[] nullsMatch, Parallel parallel, Allocator allocator) {
    int rows = keys[0].length();
    int bits = 64 - Long.numberOfLeadingZeros(Math.max(64, 2L * rows));
    this.keys = keys;
    this.nullsMatch = nullsMatch;
    this.shift = 64 - bits;
    this.slots = allocator.allocate(8L << bits);
    this.links = allocator.allocate(4L * rows);
    try (Buffer hashes = allocator.allocate(8L * rows)) {
      parallel.run(parallel.threads(), part -> hash(part, parallel, hashes));
      int regions = Math.min(Integer.highestOneBit(parallel.threads()), 1 << (bits - 6));
      Outcome outcome = fill(regions, bits, hashes, parallel);
      // Keys that crowd one region cannot fill the whole table, which has twice their number.
      this.unique =
          (outcome == Outcome.FULL ? fill(1, bits, hashes, parallel) : outcome) == Outcome.UNIQUE;
    }
  }

  private enum Outcome {
    UNIQUE,
    REPEATED,
    FULL
  }

  @Override
  public int lookUp(Vector[] probe, int rows, int[] probeRows, int[] buildRows, long[] hashes) {
    RowHashes.compute(probe, 0, rows, hashes);
    int count = 0;
    for (int row = 0; row < rows; row++) {
      long hash = hashes[row];
      long slot = hash >>> shift;
      long entry = slots.getLong(slot);
      while (entry != 0 && ((entry ^ hash) & HASH_HALF) != 0) {
        slot = next(slot);
        entry = slots.getLong(slot);
      }
      probeRows[count] = row;
      buildRows[count] = (int) entry - 1;
      count += entry != 0 ? 1 : 0;
    }
    for (int i = 0; i < keys.length; i++) {
      if (!allEqual(probe[i], probeRows, keys[i], buildRows, count)) {
        return lookUpAgain(probe, count, probeRows, buildRows, hashes);
      }
    }
    return count;
  }

  @Override
  public @Nullable Buffer links() {
    return unique ? null : links;
  }

  @Override
  public void close() {
    slots.close();
    links.close();
  }

  /** The rare path, for a batch in which different keys share half a hash. */
  private int lookUpAgain(
      Vector[] probe, int candidates, int[] probeRows, int[] buildRows, long[] hashes) {
    int count = 0;
    for (int i = 0; i < candidates; i++) {
      int row = probeRows[i];
      long entry = slots.getLong(find(probe, row, hashes[row]));
      probeRows[count] = row;
      buildRows[count] = (int) entry - 1;
      count += entry != 0 ? 1 : 0;
    }
    return count;
  }

  private void hash(int part, Parallel parallel, Buffer hashes) {
    int parts = parallel.threads();
    int rows = keys[0].length();
    long[] chunk = new long[Math.min(CHUNK, rows)];
    for (long from = (long) part * CHUNK; from < rows; from += (long) parts * CHUNK) {
      parallel.checkCancelled();
      int count = (int) Math.min(CHUNK, rows - from);
      RowHashes.compute(keys, (int) from, count, chunk);
      for (int i = 0; i < count; i++) {
        hashes.setLong(from + i, chunk[i]);
      }
    }
  }

  private Outcome fill(int regions, int bits, Buffer hashes, Parallel parallel) {
    long regionSlots = (1L << bits) / regions;
    regionMask = regionSlots - 1;
    Outcome[] outcomes = new Outcome[regions];
    parallel.run(
        regions, region -> outcomes[region] = fillRegion(region * regionSlots, hashes, parallel));
    return Collections.max(Arrays.asList(outcomes));
  }

  private Outcome fillRegion(long firstSlot, Buffer hashes, Parallel parallel) {
    slots.fill(8 * firstSlot, 8 * (regionMask + 1), (byte) 0);
    int[] own = new int[Math.min(CHUNK, keys[0].length())];
    long distinct = 0;
    Outcome outcome = Outcome.UNIQUE;
    for (int end = keys[0].length(); end > 0; end -= CHUNK) {
      parallel.checkCancelled();
      int count = 0;
      for (int row = end - 1; row >= Math.max(0, end - CHUNK); row--) {
        own[count] = row;
        count += (int) (((((hashes.getLong(row) >>> shift) & ~regionMask) ^ firstSlot) - 1) >>> 63);
      }
      for (int i = 0; i < count; i++) {
        if (!canMatch(own[i])) {
          continue;
        }
        if (!insert(own[i], hashes.getLong(own[i]))) {
          outcome = Outcome.REPEATED;
        } else if (++distinct > regionMask - regionMask / 8) {
          return Outcome.FULL;
        }
      }
    }
    return outcome;
  }

  /** Puts a row at the head of its key's chain, and tells whether the key is new. */
  private boolean insert(int row, long hash) {
    long slot = find(keys, row, hash);
    long before = slots.getLong(slot);
    links.setInt(row, (int) before - 1);
    slots.setLong(slot, (hash & HASH_HALF) | (row + 1));
    return before == 0;
  }

  /** The slot of a row's key, or the empty one where it would go. */
  private long find(Vector[] columns, int row, long hash) {
    for (long slot = hash >>> shift; ; slot = next(slot)) {
      long entry = slots.getLong(slot);
      if (entry == 0
          || (((entry ^ hash) & HASH_HALF) == 0 && equal(columns, row, (int) entry - 1))) {
        return slot;
      }
    }
  }

  private long next(long slot) {
    return (slot & ~regionMask) | ((slot + 1) & regionMask);
  }

  private boolean canMatch(int row) {
    for (int i = 0; i < keys.length; i++) {
      if (keys[i].isNull(row) && !nullsMatch[i]) {
        return false;
      }
    }
    return true;
  }

  private boolean equal(Vector[] columns, int row, int buildRow) {
    for (int i = 0; i < keys.length; i++) {
      if (Ordering.compare(columns[i], row, keys[i], buildRow) != 0) {
        return false;
      }
    }
    return true;
  }

  private static boolean allEqual(Vector a, int[] aRows, Vector b, int[] bRows, int count) {
    long difference = 0;
    if (a.layout().isInteger() && !a.mayHaveNulls() && !b.mayHaveNulls()) {
      for (int i = 0; i < count; i++) {
        difference |= a.getLong(aRows[i]) ^ b.getLong(bRows[i]);
      }
    } else {
      for (int i = 0; i < count; i++) {
        difference |= Ordering.compare(a, aRows[i], b, bRows[i]);
      }
    }
    return difference == 0;
  }
}
