package quern.execution.hash;

import org.jspecify.annotations.Nullable;
import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;

/** Numbers distinct keys of a fixed number of 64-bit words, in the order of their first sight. */
final class WordTable implements AutoCloseable {
  private final int width;
  private final Allocator allocator;
  private final Slots slots;
  private Buffer keys;
  private int size;

  /** Stands in for the slots until the keys spread too far. */
  private @Nullable DirectIds direct;

  WordTable(int width, Allocator allocator) {
    this.width = width;
    this.allocator = allocator;
    this.slots = new Slots(allocator);
    this.keys = allocator.allocate(0);
    this.direct = width == 1 ? new DirectIds(allocator) : null;
  }

  int width() {
    return width;
  }

  int size() {
    return size;
  }

  long word(int id, int index) {
    return keys.getLong((long) id * width + index);
  }

  /** Writes the id of each key to {@code ids}. The keys lie one after another in {@code words}. */
  void assign(long[] words, int rows, int[] ids) {
    keys = allocator.grow(keys, 8L * width * size, 8L * width * ((long) size + rows));
    if (direct != null) {
      int count = direct.assign(words, rows, ids, keys, size);
      if (count >= 0) {
        size = count;
        return;
      }
      direct.close();
      direct = null;
      hashKnownKeys();
    }
    slots.reserve((long) size + rows);
    if (width == 1) {
      assignNarrow(words, rows, ids);
    } else {
      assignWide(words, rows, ids);
    }
  }

  @Override
  public void close() {
    slots.close();
    keys.close();
    if (direct != null) {
      direct.close();
    }
  }

  private void hashKnownKeys() {
    slots.reserve(size);
    for (int id = 0; id < size; id++) {
      slots.add(Slots.entry(RowHashes.mix(0, keys.getLong(id)), id));
    }
  }

  private void assignNarrow(long[] words, int rows, int[] ids) {
    Buffer entries = slots.entries();
    Buffer stored = keys;
    int shift = slots.shift();
    long mask = slots.mask();
    int count = size;
    for (int row = 0; row < rows; row++) {
      long key = words[row];
      long hash = RowHashes.mix(0, key);
      long slot = hash >>> shift;
      long entry = entries.getLong(slot);
      while (entry != 0
          && !(Slots.sameHash(entry, hash) && stored.getLong(Slots.id(entry)) == key)) {
        slot = (slot + 1) & mask;
        entry = entries.getLong(slot);
      }
      if (entry == 0) {
        entry = Slots.entry(hash, count);
        entries.setLong(slot, entry);
        stored.setLong(count++, key);
      }
      ids[row] = Slots.id(entry);
    }
    size = count;
  }

  private void assignWide(long[] words, int rows, int[] ids) {
    Buffer entries = slots.entries();
    int shift = slots.shift();
    long mask = slots.mask();
    for (int row = 0; row < rows; row++) {
      int first = row * width;
      long hash = RowHashes.mix(RowHashes.mix(0, words[first]), words[first + 1]);
      for (int i = 2; i < width; i++) {
        hash = RowHashes.mix(hash, words[first + i]);
      }
      long slot = hash >>> shift;
      long entry = entries.getLong(slot);
      while (entry != 0 && !(Slots.sameHash(entry, hash) && equal(Slots.id(entry), words, first))) {
        slot = (slot + 1) & mask;
        entry = entries.getLong(slot);
      }
      if (entry == 0) {
        entry = Slots.entry(hash, size);
        entries.setLong(slot, entry);
        for (int i = 0; i < width; i++) {
          keys.setLong((long) size * width + i, words[first + i]);
        }
        size++;
      }
      ids[row] = Slots.id(entry);
    }
  }

  private boolean equal(int id, long[] words, int first) {
    long difference = (word(id, 0) ^ words[first]) | (word(id, 1) ^ words[first + 1]);
    for (int i = 2; i < width; i++) {
      difference |= word(id, i) ^ words[first + i];
    }
    return difference == 0;
  }
}
