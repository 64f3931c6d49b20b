package quern.execution.aggregate;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import quern.execution.memory.Buffer;
import quern.execution.vector.Bitmaps;
import quern.execution.vector.Gather;
import quern.execution.vector.Vector;

/** The rows of one batch, sorted by their groups, of which there are few. */
final class Runs {
  static final int MOST_GROUPS = 32;

  /** Sorting costs about as much as it saves this many sums. */
  private static final int LEAST_SAVING = 3;

  private final int[] starts = new int[MOST_GROUPS + 2];
  private int[] rows = {};
  private int[] chosen = {};
  private int groupCount;

  static boolean pay(int groups, int saving) {
    return groups == 1 || (groups <= MOST_GROUPS && saving >= LEAST_SAVING);
  }

  void sort(int[] groups, int count, int distinct) {
    if (rows.length < count || (distinct == 1 && groupCount > 1)) {
      rows = Gather.sequence(0, count);
    }
    groupCount = distinct;
    Arrays.fill(starts, 0);
    if (distinct == 1) {
      starts[1] = count;
      return;
    }
    for (int row = 0; row < count; row++) {
      starts[groups[row] + 2]++;
    }
    for (int group = 2; group < starts.length; group++) {
      starts[group] += starts[group - 1];
    }
    for (int row = 0; row < count; row++) {
      rows[starts[groups[row] + 1]++] = row;
    }
  }

  /** Adds the rows whose bits are set in {@code wanted}, or all if that is null. */
  void addTo(RunAccumulator accumulator, Vector[] arguments, @Nullable Buffer wanted) {
    for (int group = 0; group < groupCount; group++) {
      int from = wanted == null ? starts[group] : 0;
      int to = wanted == null ? starts[group + 1] : choose(group, wanted);
      if (from < to) {
        accumulator.addRun(group, arguments, wanted == null ? rows : chosen, from, to);
      }
    }
  }

  private int choose(int group, Buffer wanted) {
    if (chosen.length < rows.length) {
      chosen = new int[rows.length];
    }
    int[] out = chosen;
    int end = starts[group + 1];
    int count = 0;
    for (int i = starts[group]; i < end; i++) {
      int row = rows[i];
      out[count] = row;
      count -= (int) Bitmaps.mask(wanted, row);
    }
    return count;
  }
}
