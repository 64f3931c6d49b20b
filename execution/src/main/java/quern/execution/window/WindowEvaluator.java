package quern.execution.window;

import java.util.Set;
import quern.execution.ExecContext;
import quern.execution.aggregate.Parameters;
import quern.execution.aggregate.Quantiles;
import quern.execution.vector.Vector;

/** Picks the algorithm for a call over a slab. None takes more than n log n beyond its output. */
final class WindowEvaluator {
  private static final Set<String> RANKING =
      Set.of("row_number", "rank", "dense_rank", "percent_rank", "cume_dist", "ntile");
  private static final Set<String> OFFSET = Set.of("lag", "lead", "nth_value");

  private WindowEvaluator() {}

  /** Whether the function is no aggregate. */
  static boolean isWindowOnly(WindowCall call) {
    return RANKING.contains(call.function()) || OFFSET.contains(call.function());
  }

  static Vector evaluate(Pass.Item item, Slab slab, ExecContext context) {
    context.checkCancelled();
    WindowCall call = item.call();
    try (CallInput input = new CallInput(call, slab.batch, context)) {
      if (RANKING.contains(call.function())) {
        return Ranking.evaluate(input, slab, item.order());
      }
      return switch (call.function()) {
        case "lag" -> Navigation.shift(input, slab.partitions, -1);
        case "lead" -> Navigation.shift(input, slab.partitions, 1);
        default -> framed(input, new Frames(slab, item.order(), call.frame(), context));
      };
    }
  }

  private static Vector framed(CallInput input, Frames frames) {
    WindowCall call = input.call;
    return switch (call.function()) {
      case "nth_value", "first", "any_value" -> Navigation.nth(input, frames);
      case "last" -> Navigation.last(input, frames);
      case "min", "bool_and" -> SlidingExtreme.evaluate(input, frames, false);
      case "max", "bool_or" -> SlidingExtreme.evaluate(input, frames, true);
      default -> call.distinct() ? DistinctFrames.evaluate(input, frames) : plain(input, frames);
    };
  }

  private static Vector plain(CallInput input, Frames frames) {
    return switch (input.call.function()) {
      case "count" -> count(input, frames);
      case "sum", "try_sum" -> sum(input, frames, false);
      case "avg", "try_avg" -> sum(input, frames, true);
      case "mode", "mode" + Parameters.WITHIN_GROUP -> ModeFrames.evaluate(input, frames);
      default ->
          Quantiles.computes(input.call.function())
              ? QuantileFrames.evaluate(input, frames)
              : SegmentTree.evaluate(input, frames);
    };
  }

  private static Vector count(CallInput input, Frames frames) {
    int[] counts = frames.count(input.eligible(input.arguments.length));
    return Results.integers(input.call.type(), counts, input.context.allocator());
  }

  private static Vector sum(CallInput input, Frames frames, boolean average) {
    return input.arguments[0].type().isFloating()
        ? SlidingSum.evaluate(input, frames, average)
        : ExactSums.evaluate(input, frames);
  }
}
