package quern.execution.eval;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import quern.execution.vector.Gather;

/** The selected rows that have no result yet, each with its slot in the result. */
final class PendingRows {
  private final int @Nullable [] selected;
  private final int total;
  private final int[] rows;
  private final int[] slots;
  private final int[] takenSlots;
  private int count;

  PendingRows(int @Nullable [] selected, int total) {
    this.selected = selected;
    this.total = total;
    this.slots = Gather.sequence(0, total);
    this.rows = selected == null ? slots : Arrays.copyOf(selected, total);
    this.takenSlots = new int[total + 1];
    this.count = total;
  }

  int count() {
    return count;
  }

  int @Nullable [] rows() {
    return count == total ? selected : rows;
  }

  int[] slots() {
    return slots;
  }

  /** Removes {@code taken}, a subsequence of the rows with a spare slot, and lends their slots. */
  int[] take(int[] taken, int takenCount) {
    if (selected == null) {
      count = Selections.subtract(slots, count, taken, takenCount, slots);
      return taken;
    }
    taken[takenCount] = -1;
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      int slot = slots[i];
      int stays = Selections.differs(row, taken[i - kept]);
      takenSlots[i - kept] = slot;
      rows[kept] = row;
      slots[kept] = slot;
      kept += stays;
    }
    count = kept;
    return takenSlots;
  }

  /** Keeps only the rows at these ascending places among the pending ones. */
  void keep(int[] places, int placeCount) {
    for (int i = 0; i < placeCount; i++) {
      int row = rows[places[i]];
      slots[i] = slots[places[i]];
      rows[i] = row;
    }
    count = placeCount;
  }
}
