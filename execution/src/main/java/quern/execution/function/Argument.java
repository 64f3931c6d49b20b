package quern.execution.function;

import quern.execution.type.DataType;
import quern.execution.expr.Expr;
import quern.execution.expr.Literal;
import org.jspecify.annotations.Nullable;

/**
 * What resolution knows of one argument. For a lambda, the type is that of its body.
 *
 * @param constant its value, if that is known before the query runs
 * @param repeatable whether evaluating it twice gives the same value
 */
public record Argument(DataType type, @Nullable Literal constant, boolean repeatable) {
  public Argument(DataType type, @Nullable Literal constant) {
    this(type, constant, true);
  }

  public static Argument of(DataType type) {
    return new Argument(type, null);
  }

  public static Argument of(Expr expr) {
    return new Argument(expr.type(), expr instanceof Literal literal ? literal : null, FunctionRegistry.isDeterministic(expr));
  }
}
