package quern.execution.function;

import org.jspecify.annotations.Nullable;
import quern.execution.expr.Expr;
import quern.execution.expr.Literal;
import quern.execution.type.DataType;

/**
 * What resolution knows of one argument. For a lambda, the type is that of its body.
 *
 * @param constant its value, if that is known before the query runs
 */
public record Argument(DataType type, @Nullable Literal constant) {
  public static Argument of(DataType type) {
    return new Argument(type, null);
  }

  public static Argument of(Expr expr) {
    return new Argument(expr.type(), expr instanceof Literal literal ? literal : null);
  }
}
