package quern.planner.selfjoin;

import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import quern.execution.type.Primitive;
import quern.planner.algebra.Rex;
import quern.planner.algebra.Types;
import quern.planner.subquery.Match;

/**
 * A measure in two steps: partial results for parts of the rows, and a merge of those.
 *
 * @param partials the first step, over the original rows
 * @param merge gives the second step, over the partial results
 * @param finish gives the result from the merged ones
 */
record Partials(
    List<Measure> partials,
    Function<List<RexNode>, List<Measure>> merge,
    Function<List<RexNode>, RexNode> finish) {

  /** Steps that merge each partial result by the function at its place in {@code merges}. */
  Partials(List<Measure> partials, List<String> merges, Function<List<RexNode>, RexNode> finish) {
    this(
        partials,
        results ->
            IntStream.range(0, merges.size())
                .mapToObj(i -> Measure.resolve(merges.get(i), results.get(i)))
                .toList(),
        finish);
  }

  /** The two steps, or null if the measure needs all its rows at once. */
  static @Nullable Partials of(Measure measure) {
    if (measure.isExists()) {
      return new Partials(
          List.of(Measure.COUNT_ROWS.where(measure.filter())),
          List.of("max"),
          merged -> Match.isTrue(Rex.compare(">", merged.get(0), Rex.bigint(0))));
    }
    if (measure.isIdempotent() && !measure.function().equals("any_value")) {
      return new Partials(List.of(measure), List.of(measure.function()), merged -> merged.get(0));
    }
    if (measure.distinct()) {
      return null;
    }
    return switch (measure.function()) {
      case "count", "count_if" ->
          new Partials(
              List.of(measure),
              List.of("sum"),
              merged -> Rex.coalesce(merged.get(0), Rex.bigint(0)));
      case "sum" ->
          new Partials(
              List.of(measure), List.of("sum"), merged -> Rex.cast(merged.get(0), measure.type()));
      case "avg" -> average(measure);
      case "max_by", "min_by" -> measure.arguments().size() == 2 ? best(measure) : null;
      case "collect_set" ->
          new Partials(
              List.of(measure),
              List.of("collect_list"),
              merged ->
                  Rex.call(
                      "array_distinct",
                      measure.type(),
                      Rex.call("flatten", measure.type(), merged.get(0))));
      case "collect_list" ->
          new Partials(
              List.of(measure),
              List.of("collect_list"),
              merged -> Rex.call("flatten", measure.type(), merged.get(0)));
      default -> null;
    };
  }

  /** The best of the parts' best rows. */
  private static Partials best(Measure measure) {
    RexNode key = measure.arguments().get(1);
    Measure bestKey =
        Measure.of(measure.function().equals("max_by") ? "max" : "min", Types.dataType(key), key);
    return new Partials(
        List.of(measure, bestKey.where(measure.filter())),
        results ->
            List.of(Measure.of(measure.function(), measure.type(), results.get(0), results.get(1))),
        merged -> merged.get(0));
  }

  private static @Nullable Partials average(Measure measure) {
    RexNode value = measure.arguments().get(0);
    if (!measure.type().isNumeric()) {
      return null;
    }
    Measure sum =
        Measure.resolve(
            "sum", measure.type().isFloating() ? Rex.cast(value, Primitive.DOUBLE) : value);
    Measure count = Measure.of("count", Primitive.BIGINT, value);
    return new Partials(
        List.of(sum.where(measure.filter()), count.where(measure.filter())),
        List.of("sum", "sum"),
        // Without values the sum is NULL, so nothing is divided by zero.
        merged ->
            Rex.cast(
                Rex.resolve("/", Rex.cast(merged.get(0), sum.type()), merged.get(1)),
                measure.type()));
  }
}
