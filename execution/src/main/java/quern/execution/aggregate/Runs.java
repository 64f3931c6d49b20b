package quern.execution.aggregate;

import java.util.Arrays;
import quern.execution.vector.Gather;
import quern.execution.vector.Vector;

/** The rows of one batch, sorted by their groups, of which there are few. */
final class Runs {
  static final int MOST_GROUPS = 32;

  /** Sorting costs about as much as it saves this many aggregates. */
  private static final int FEWEST_AGGREGATES = 3;

  private final int[] starts = new int[MOST_GROUPS + 2];
  private int[] rows = {};
  private int groupCount;

  static boolean pay(int groups, int aggregates) {
    return groups == 1 || (groups <= MOST_GROUPS && aggregates >= FEWEST_AGGREGATES);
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

  void addTo(RunAccumulator accumulator, Vector[] arguments) {
    for (int group = 0; group < groupCount; group++) {
      if (starts[group] < starts[group + 1]) {
        accumulator.addRun(group, arguments, rows, starts[group], starts[group + 1]);
      }
    }
  }
}
