package quern.execution.window;

import java.util.Arrays;
import java.util.List;
import quern.execution.ExecContext;
import quern.execution.aggregate.Parameters;
import quern.execution.aggregate.collect.Quantiles;
import quern.execution.sort.SortKey;
import quern.execution.vector.Batch;
import quern.execution.vector.Vector;

/** Picks the algorithm for a call over a slab. None takes more than n log n beyond its output. */
final class WindowEvaluator {
  /** About what the arrays of one call take on the heap for each row of a slab. */
  static final int HEAP_BYTES_A_ROW = 64;

  private WindowEvaluator() {}

  /** The result of each call of a pass for {@code batch}, which holds whole partitions. */
  static Vector[] evaluate(
      Pass pass, Batch batch, List<SortKey> partitionKeys, ExecContext context) {
    Slab slab = new Slab(batch, partitionKeys);
    Vector[] results = new Vector[pass.items().size()];
    Arrays.setAll(results, i -> evaluate(pass.items().get(i), slab, context));
    return results;
  }

  static Vector evaluate(Pass.Item item, Slab slab, ExecContext context) {
    return evaluate(item, slab, Beyond.nothing(slab), context);
  }

  static Vector evaluate(Pass.Item item, Slab slab, Beyond beyond, ExecContext context) {
    context.checkCancelled();
    WindowCall call = item.call();
    try (CallInput input = new CallInput(call, slab.batch, context)) {
      if (call.isRanking()) {
        return Ranking.evaluate(input, slab, item.order(), Ranking.Standing.ALONE);
      }
      return Navigation.computes(call)
          ? Navigation.evaluate(input, new SlabCandidates(input), slab, item.order())
          : framed(input, new Frames(slab, item.order(), call.frame(), context), beyond);
    }
  }

  private static Vector framed(CallInput input, Frames frames, Beyond beyond) {
    String function = input.call.function();
    if (Quantiles.computes(function)) {
      return QuantileFrames.evaluate(input, frames);
    }
    return switch (function) {
      case "min", "bool_and" -> SlidingExtreme.evaluate(input, frames, false);
      case "max", "bool_or" -> SlidingExtreme.evaluate(input, frames, true);
      case "mode", "mode" + Parameters.WITHIN_GROUP -> ModeFrames.evaluate(input, frames);
      default ->
          input.call.distinct()
              ? DistinctFrames.evaluate(input, frames)
              : plain(input, frames, beyond);
    };
  }

  private static Vector plain(CallInput input, Frames frames, Beyond beyond) {
    return switch (input.call.function()) {
      case "count" -> count(input, frames, beyond);
      case "sum", "try_sum" -> sum(input, frames, beyond, false);
      case "avg", "try_avg" -> sum(input, frames, beyond, true);
      default -> SegmentTree.evaluate(input, frames);
    };
  }

  private static Vector count(CallInput input, Frames frames, Beyond beyond) {
    int[] counts = beyond.count(frames, input.eligible(input.arguments.length));
    return Results.integers(input.call.type(), counts, input.context.allocator());
  }

  private static Vector sum(CallInput input, Frames frames, Beyond beyond, boolean average) {
    return input.arguments[0].type().isFloating()
        ? SlidingSum.evaluate(input, frames, beyond, average)
        : ExactSums.evaluate(input, frames, beyond);
  }
}
