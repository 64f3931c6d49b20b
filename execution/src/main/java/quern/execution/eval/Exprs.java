package quern.execution.eval;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import quern.execution.expr.Call;
import quern.execution.expr.ColumnRef;
import quern.execution.expr.Expr;
import quern.execution.expr.Lambda;
import quern.execution.expr.Literal;
import quern.execution.function.Argument;
import quern.execution.function.FunctionRegistry;

/** What planners may assume of an expression. */
public final class Exprs {
  private Exprs() {}

  /** Whether some row could make it raise an error. */
  public static boolean canFail(Expr expr) {
    if (expr instanceof Call call
        && FunctionRegistry.get(call.function()).canFail(arguments(call), call.type())) {
      return true;
    }
    for (Expr child : expr.children()) {
      if (canFail(child)) {
        return true;
      }
    }
    return false;
  }

  /** Whether equal rows give equal results within one query. */
  public static boolean isDeterministic(Expr expr) {
    if (expr instanceof Call call && !FunctionRegistry.get(call.function()).isDeterministic()) {
      return false;
    }
    for (Expr child : expr.children()) {
      if (!isDeterministic(child)) {
        return false;
      }
    }
    return true;
  }

  /** Whether it is surely NULL wherever this column is. */
  public static boolean isNullWith(Expr expr, int column) {
    if (!(expr instanceof Call call)) {
      return expr instanceof ColumnRef reference && reference.index() == column;
    }
    if (call.function().equals("in")) {
      return isNullWith(call.argument(0), column);
    }
    if (call.function().equals("and") || call.function().equals("or")) {
      return call.arguments().stream().allMatch(operand -> isNullWith(operand, column));
    }
    if (FunctionRegistry.get(call.function()).propagatesNulls()) {
      for (Expr argument : call.arguments()) {
        if (isNullWith(argument, column)) {
          return true;
        }
      }
    }
    return false;
  }

  static List<Argument> arguments(Call call) {
    List<Argument> arguments = new ArrayList<>(call.arguments().size());
    for (Expr argument : call.arguments()) {
      arguments.add(
          new Argument(argument.type(), argument instanceof Literal literal ? literal : null));
    }
    return arguments;
  }

  /** {@code expr} with each child replaced by what {@code change} gives for it. */
  static Expr mapChildren(Expr expr, UnaryOperator<Expr> change) {
    if (expr instanceof Call call) {
      List<Expr> arguments = new ArrayList<>(call.arguments().size());
      for (Expr argument : call.arguments()) {
        arguments.add(change.apply(argument));
      }
      return call.withArguments(arguments);
    }
    return expr instanceof Lambda lambda
        ? new Lambda(lambda.parameters(), change.apply(lambda.body()))
        : expr;
  }
}
