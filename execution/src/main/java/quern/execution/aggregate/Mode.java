package quern.execution.aggregate;

import java.util.Arrays;
import java.util.List;
import quern.execution.ExecContext;
import quern.execution.sort.SortKey;
import quern.execution.vector.Gather;
import quern.execution.vector.Ordering;
import quern.execution.vector.Vector;

/** A group's most frequent value. Of several, it is the first in {@link #order(AggregateCall)}. */
public final class Mode extends Collector {
  Mode(AggregateCall call, ExecContext context) {
    super(call, 0, context);
  }

  /** Ascending, unless {@code WITHIN GROUP} says otherwise. */
  public static SortKey order(AggregateCall call) {
    return Parameters.sortKeys(call, 0).stream().findFirst().orElse(SortKey.ascending(0));
  }

  @Override
  List<SortKey> order() {
    return List.of(order(call));
  }

  @Override
  Vector finish(Vector[] arguments, int[] offsets) {
    Vector values = arguments[0];
    int[] winners = new int[offsets.length - 1];
    Arrays.fill(winners, -1);
    for (int group = 0; group < winners.length; group++) {
      int longest = 0;
      int first = offsets[group];
      for (int row = first; row < offsets[group + 1]; row++) {
        first = Ordering.compare(values, first, values, row) == 0 ? first : row;
        if (row - first >= longest) {
          longest++;
          winners[group] = first;
        }
      }
    }
    return Gather.rowsOrNull(values, winners, winners.length, context.allocator());
  }
}
