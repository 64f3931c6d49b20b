package quern.planner.rules;

import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexNode;
import quern.execution.function.Argument;
import quern.execution.function.FunctionRegistry;
import quern.execution.type.DataType;
import quern.planner.algebra.Aggregates;
import quern.planner.algebra.Rex;
import quern.planner.algebra.Types;

/**
 * An aggregate computed in two steps: as it stands on parts of each group, and then over the parts'
 * results.
 */
record PartialCall(AggregateCall call) {
  private static final Set<String> SELF_COMBINING = Set.of("min", "max", "sum");

  /** Whether two steps give the same value, and the same errors. */
  static boolean isPossible(AggregateCall call) {
    String function = Aggregates.function(call);
    return !call.isDistinct() && (function.equals("count") || SELF_COMBINING.contains(function));
  }

  /** The second step, over the column that holds the parts' results. */
  AggregateCall combining(int column) {
    String function = isCount() ? "sum" : Aggregates.function(call);
    DataType type =
        FunctionRegistry.resolve(function, List.of(Argument.of(Types.dataType(call.type)))).type();
    return Aggregates.call(function, type, List.of(column), false, Aggregates.position(call))
        .withName(call.name);
  }

  /** The call's value, given that of the second step. */
  RexNode finish(RexNode combined) {
    // A sum of no counts is NULL, and a sum of decimal sums has more digits.
    return isCount()
        ? Rex.coalesce(combined, Rex.bigint(0))
        : Rex.cast(combined, Types.dataType(call.type));
  }

  private boolean isCount() {
    return Aggregates.function(call).equals("count");
  }
}
