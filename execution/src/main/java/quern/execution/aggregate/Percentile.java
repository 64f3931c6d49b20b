package quern.execution.aggregate;

import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.execution.ExecContext;
import quern.execution.sort.SortKey;
import quern.execution.vector.Vector;
import quern.execution.vector.VectorBuilder;

/** Sorts each group, and takes its {@link Quantiles}. */
final class Percentile extends Collector {
  private final Quantiles quantiles;
  private @Nullable SpilledQuantiles spilled;

  Percentile(AggregateCall call, ExecContext context) {
    this(call, new Quantiles(call), context);
  }

  private Percentile(AggregateCall call, Quantiles quantiles, ExecContext context) {
    super(call, quantiles.order().column(), context);
    this.quantiles = quantiles;
  }

  /** Moves the values to disk. From then on it gives results, but no states. */
  void spill() {
    if (spilled == null) {
      spilled = new SpilledQuantiles(quantiles, call.type(), context);
    }
    drain(spilled::add);
  }

  @Override
  public Vector result(int firstGroup, int count) {
    if (spilled == null) {
      return super.result(firstGroup, count);
    }
    spill();
    return spilled.next(firstGroup, count);
  }

  @Override
  public void close() {
    super.close();
    if (spilled != null) {
      spilled.close();
    }
  }

  @Override
  List<SortKey> order() {
    return List.of(quantiles.order());
  }

  @Override
  Vector finish(Vector[] arguments, int[] offsets) {
    Vector values = arguments[quantiles.order().column()];
    long[] before = new long[values.length() + 1];
    for (int row = 0; row < values.length(); row++) {
      before[row + 1] = Math.addExact(before[row], quantiles.weight(arguments, row));
    }
    VectorBuilder out = new VectorBuilder(call.type(), offsets.length, context.allocator());
    for (int group = 0; group + 1 < offsets.length; group++) {
      int from = offsets[group];
      int to = offsets[group + 1];
      quantiles.append(
          values,
          before[to] - before[from],
          rank -> rowCovering(before, from, to, before[from] + rank),
          out);
    }
    return out.build();
  }

  /** The last row that has no more than {@code weight} before it. */
  private static int rowCovering(long[] before, int from, int to, long weight) {
    int low = from;
    int high = to - 1;
    while (low < high) {
      int middle = (low + high + 1) >>> 1;
      low = before[middle] <= weight ? middle : low;
      high = before[middle] <= weight ? high : middle - 1;
    }
    return low;
  }
}
