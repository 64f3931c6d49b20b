package quern.planner.selfjoin;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.rex.RexNode;
import quern.execution.type.DataType;
import quern.execution.type.DecimalType;
import quern.execution.type.IntervalType;
import quern.execution.type.Primitive;
import quern.planner.algebra.Rex;
import quern.planner.algebra.Types;

/**
 * A window also aggregates rows that nobody asks about, and these must not fail the query. So it
 * gives NULL where it overflows, and the error is raised for the rows that take its value.
 *
 * @param measures what the window computes
 * @param finish gives the original measure from those
 */
record Overflows(List<Measure> measures, Function<List<RexNode>, RexNode> finish) {
  private static final Set<String> TOTALS = Set.of("sum", "avg");

  /** For a measure that overflows only where the join would. */
  static Overflows raised(Measure measure) {
    return new Overflows(List.of(measure), values -> values.get(0));
  }

  /** Puts off the overflow of the result, and with {@code ofOperands} that of its operands. */
  static Overflows deferred(Measure measure, boolean ofOperands) {
    List<RexNode> risky =
        ofOperands ? measure.operands().stream().filter(Rex::canFail).toList() : List.of();
    Measure tried = measure.map(operand -> risky.contains(operand) ? tried(operand) : operand);
    boolean total = inResult(measure);
    List<Measure> measures =
        new ArrayList<>(
            List.of(total ? tried.as("try_" + measure.function(), measure.type()) : tried));
    if (total) {
      measures.add(tried.as("count", Primitive.BIGINT));
    }
    for (RexNode operand : risky) {
      // A hash is never NULL, unless its argument fails.
      measures.add(
          Measure.COUNT_ROWS.where(Rex.isNull(tried(Rex.call("hash", Primitive.INT, operand)))));
    }
    return measures.size() == 1
        ? raised(measure)
        : new Overflows(measures, values -> checked(measure, total, values));
  }

  /** Whether the result can be too large for its type, however few rows a partition has. */
  static boolean inResult(Measure measure) {
    if (!TOTALS.contains(measure.function())) {
      return false;
    }
    DataType argument = Types.dataType(measure.arguments().get(0));
    if (argument instanceof DecimalType) {
      return measure.type() instanceof DecimalType result
          && result.precision() == DecimalType.MAX_PRECISION;
    }
    return measure.function().equals("sum")
        && measure.type().equals(argument)
        && (argument == Primitive.BIGINT || argument instanceof IntervalType);
  }

  /** A total that was computed in a wider type, as {@code measure}'s own. */
  static RexNode narrowed(Measure measure, RexNode total) {
    if (Types.dataType(total).equals(measure.type())) {
      return total;
    }
    RexNode value = tried(Rex.cast(total, measure.type()));
    return unless(Rex.and(Rex.isNotNull(total), Rex.isNull(value)), measure, value);
  }

  private static RexNode checked(Measure measure, boolean total, List<RexNode> values) {
    List<RexNode> failures = new ArrayList<>();
    for (int i = 1; i < values.size(); i++) {
      RexNode counted = Rex.compare(">", values.get(i), Rex.bigint(0));
      failures.add(total && i == 1 ? Rex.and(counted, Rex.isNull(values.get(0))) : counted);
    }
    return unless(Rex.or(failures), measure, values.get(0));
  }

  private static RexNode unless(RexNode overflowed, Measure measure, RexNode value) {
    return Rex.call(
        "unless_overflowed", measure.type(), measure.position(), List.of(value, overflowed));
  }

  private static RexNode tried(RexNode value) {
    return Rex.call("try", Types.dataType(value), value);
  }
}
