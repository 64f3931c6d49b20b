package quern.execution.eval;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import quern.execution.vector.Gather;

/** The selected rows that have no result yet, each with its slot in the result. */
final class PendingRows {
  private final int @Nullable [] selected;
  private final int total;
  private int count;

  /** Null while all the selected rows are pending. Without a selection, they are the slots too. */
  private int @Nullable [] rows;

  private int @Nullable [] slots;
  private byte @Nullable [] taken;

  PendingRows(int @Nullable [] selected, int total) {
    this.selected = selected;
    this.total = total;
    this.count = total;
  }

  int count() {
    return count;
  }

  int @Nullable [] rows() {
    return count == total ? selected : rows;
  }

  int[] slots() {
    if (slots == null) {
      slots = Gather.sequence(0, total);
      rows = selected == null ? slots : Arrays.copyOf(selected, total);
    }
    return slots;
  }

  /** The slots of some of the pending rows, which are in order. */
  int[] slotsOf(int[] chosen, int chosenCount) {
    if (selected == null) {
      return chosen;
    }
    byte[] marks = mark(chosen, chosenCount);
    int[] all = slots();
    int[] pending = requireNonNull(rows);
    int[] found = new int[chosenCount + 1];
    for (int i = 0, n = 0; i < count; i++) {
      found[n] = all[i];
      n += marks[pending[i]];
    }
    return found;
  }

  /** Removes some of the pending rows. */
  void remove(int[] chosen, int chosenCount) {
    byte[] marks = mark(chosen, chosenCount);
    int[] all = slots();
    int[] pending = requireNonNull(rows);
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = pending[i];
      all[kept] = all[i];
      pending[kept] = row;
      kept += 1 - marks[row];
    }
    count = kept;
  }

  /** Keeps only the rows at these ascending places among the pending ones. */
  void keep(int[] places, int placeCount) {
    int[] all = slots();
    int[] pending = requireNonNull(rows);
    for (int i = 0; i < placeCount; i++) {
      int row = pending[places[i]];
      all[i] = all[places[i]];
      pending[i] = row;
    }
    count = placeCount;
  }

  /** Writes the selected rows that were removed, or are among {@code chosen}, in order. */
  int removedAnd(int[] chosen, int chosenCount, int[] out) {
    byte[] marks = mark(chosen, chosenCount);
    int kept = 0;
    for (int i = 0; i < total; i++) {
      int row = selected == null ? i : selected[i];
      out[kept] = row;
      kept += marks[row];
    }
    return kept;
  }

  private byte[] mark(int[] chosen, int chosenCount) {
    if (taken == null) {
      int last = total - 1;
      for (int i = 0; selected != null && i < total; i++) {
        last = Math.max(last, selected[i]);
      }
      taken = new byte[last + 1];
    }
    for (int i = 0; i < chosenCount; i++) {
      taken[chosen[i]] = 1;
    }
    return taken;
  }
}
