package quern.planner.algebra;

import java.util.Set;
import org.apache.calcite.rex.RexNode;
import quern.execution.expr.Literal;
import quern.execution.type.DataType;
import quern.execution.type.DecimalType;
import quern.execution.type.Primitive;

/**
 * Which expressions may be evaluated on rows that the query as written would have dropped first.
 *
 * <p>Nearly all arithmetic can overflow, and join keys and filters must still reach their tables,
 * as they do in Spark. So an expression that fails only by overflow may pass a join, though never
 * an earlier condition on its own table. Any other error, such as a division by zero or a bad cast,
 * is one that users write conditions against, and such an expression stays behind them all.
 */
public final class Guards {
  private static final Set<String> ARITHMETIC =
      Set.of(
          "+",
          "-",
          "*",
          "negative",
          "abs",
          "round",
          "date_add",
          "date_sub",
          "add_months",
          "date_trunc");
  private static final Set<String> DIVISIONS = Set.of("/", "%", "div");

  private Guards() {}

  /** Whether the expression may be evaluated on more rows, or more or less often. */
  public static boolean isMovable(RexNode node) {
    return Rex.isDeterministic(node)
        && !Rex.contains(node, part -> Rex.failsByItself(part) && !onlyOverflows(part));
  }

  private static boolean onlyOverflows(RexNode call) {
    String function = Rex.function(call);
    if (DIVISIONS.contains(function)) {
      Literal divisor = Rex.literal(Rex.operand(call, 1));
      return divisor != null
          && divisor.value() instanceof Number number
          && number.doubleValue() != 0;
    }
    if (function.equals("cast")) {
      // The widening that arithmetic and comparison ask for, which 38 digits may cut short.
      DataType from = Types.dataType(Rex.operand(call, 0));
      if (from == Primitive.DATE) {
        return Types.dataType(call) == Primitive.TIMESTAMP
            || Types.dataType(call) == Primitive.TIMESTAMP_NTZ;
      }
      return Types.dataType(call) instanceof DecimalType to
          && to.precision() == DecimalType.MAX_PRECISION
          && from.isNumeric()
          && !from.isFloating();
    }
    return ARITHMETIC.contains(function);
  }
}
