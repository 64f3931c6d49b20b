package quern.execution.hash;

import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;

/**
 * The slots of an open-addressing table with linear probing. An entry holds the high half of a hash
 * above an id plus one, and 0 is empty. A hash's top bits pick its slot, so growing reads no keys.
 */
final class Slots implements AutoCloseable {
  private static final int FIRST_BITS = 8;
  private static final int MOST_BITS = 30;

  /** Small tables stay this sparse, as a collision costs a mispredicted branch. */
  private static final int SPARSE_BITS = 14;

  private final Allocator allocator;
  private Buffer entries;
  private int bits = FIRST_BITS;

  Slots(Allocator allocator) {
    this.allocator = allocator;
    this.entries = allocator.allocateZeroed(8L << bits);
  }

  static long entry(long hash, int id) {
    return (hash & 0xFFFFFFFF00000000L) | (id + 1);
  }

  static boolean sameHash(long entry, long hash) {
    return (entry ^ hash) >>> 32 == 0;
  }

  static int id(long entry) {
    return (int) entry - 1;
  }

  Buffer entries() {
    return entries;
  }

  /** Shifting a hash right by this gives its first slot. */
  int shift() {
    return 64 - bits;
  }

  long mask() {
    return (1L << bits) - 1;
  }

  /** Makes room for this many entries in all. */
  void reserve(long count) {
    int needed = bits;
    while (count << (needed < SPARSE_BITS ? 2 : 1) > 1L << needed) {
      needed++;
    }
    if (needed > MOST_BITS) {
      throw new QuernException(
          ErrorCode.LIMIT_EXCEEDED, "One partition has over 2^29 distinct keys");
    }
    if (needed > bits) {
      resize(needed);
    }
  }

  @Override
  public void close() {
    entries.close();
  }

  /** Adds the entry of a key that the table lacks, for which there is room. */
  void add(long entry) {
    long slot = entry >>> shift();
    while (entries.getLong(slot) != 0) {
      slot = (slot + 1) & mask();
    }
    entries.setLong(slot, entry);
  }

  private void resize(int newBits) {
    long oldSlots = 1L << bits;
    Buffer old = entries;
    entries = allocator.allocateZeroed(8L << newBits);
    bits = newBits;
    for (int slot = 0; slot < oldSlots; slot++) {
      if (old.getLong(slot) != 0) {
        add(old.getLong(slot));
      }
    }
    old.close();
  }
}
