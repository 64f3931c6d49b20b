package quern.execution.function.collection;

import org.jspecify.annotations.Nullable;
import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;
import quern.execution.type.Primitive;
import quern.execution.vector.Vector;
import quern.execution.vector.Vectors;

/**
 * Finds a value in each row's array, or a key in its map.
 *
 * <p>Many rows may share one list through a dictionary: a constant, or a window's result for a
 * whole partition. Once scanning has cost more than hashing the dictionary's lists would, they are
 * hashed, so that the work stays linear.
 */
final class ListSearch implements AutoCloseable {
  static final int ABSENT = -1;

  /** The list lacks the value, but has a NULL. */
  static final int UNKNOWN = -2;

  private static final int SHORT_LIST = 8;
  private static final int SCANS_PER_HASH = 4;

  private final Allocator allocator;
  private final Vector nothing;

  /** Only compared, to notice another dictionary. */
  private @Nullable Vector dictionary;

  private long scanned;

  /** Open addressing by a list's start and an item's value; a slot is 0 or an item plus 1. */
  private @Nullable Buffer slots;

  private long mask;

  ListSearch(Allocator allocator) {
    this.allocator = allocator;
    this.nothing = Vectors.nulls(Primitive.VOID, 1, allocator);
  }

  /** For each row the first matching item, or a negative number; {@link #ABSENT} for a NULL. */
  int[] find(Vector lists, Vector wanted, int rows) {
    if (lists.values() != dictionary) {
      dropIndex();
      dictionary = lists.values();
    }
    Items items = Items.of(lists);
    int[] found = new int[rows];
    for (int row = 0; row < rows; row++) {
      int item = ABSENT;
      if (!lists.isNull(row) && !wanted.isNull(row)) {
        item = find(lists, items, row, wanted, row);
        if (item == ABSENT
            && items.values().mayHaveNulls()
            && find(lists, items, row, nothing, 0) >= 0) {
          item = UNKNOWN;
        }
      }
      found[row] = item;
    }
    return found;
  }

  private int find(Vector lists, Items items, int row, Vector wanted, int wantedRow) {
    int start = lists.start(row);
    int end = lists.end(row);
    if (end - start > SHORT_LIST && lists.isDictionary()) {
      scanned += end - start;
      Buffer index = slots != null ? slots : indexIfWorthwhile(lists.values(), items);
      if (index != null) {
        return index.getInt(slot(index, items, start, end, wanted, wantedRow)) - 1;
      }
    }
    for (int item = start; item < end; item++) {
      if (items.matches(item, wanted, wantedRow)) {
        return item;
      }
    }
    return ABSENT;
  }

  private @Nullable Buffer indexIfWorthwhile(Vector lists, Items items) {
    long total = (long) lists.end(lists.length() - 1) - lists.start(0);
    if (scanned < SCANS_PER_HASH * total) {
      return null;
    }
    mask = 4 * Long.highestOneBit(total) - 1;
    Buffer index = allocator.allocateZeroed(Integer.BYTES * (mask + 1));
    for (int list = 0; list < lists.length(); list++) {
      int start = lists.start(list);
      int end = lists.end(list);
      // Backwards, so that the first of equal items is the one that stays.
      for (int item = end - 1;
          end - start > SHORT_LIST && !lists.isNull(list) && item >= start;
          item--) {
        index.setInt(slot(index, items, start, end, items.values(), items.row(item)), item + 1);
      }
    }
    slots = index;
    return index;
  }

  /** The slot that has the value for this list, or the free one where it would go. */
  private long slot(Buffer index, Items items, int start, int end, Vector value, int row) {
    for (long slot = (Items.mix(Items.hash(value, row), start) >>> 28) & mask;
        ;
        slot = (slot + 1) & mask) {
      int item = index.getInt(slot) - 1;
      if (item < 0 || (item >= start && item < end && items.matches(item, value, row))) {
        return slot;
      }
    }
  }

  private void dropIndex() {
    if (slots != null) {
      slots.close();
    }
    slots = null;
    scanned = 0;
  }

  @Override
  public void close() {
    dropIndex();
    nothing.close();
  }
}
