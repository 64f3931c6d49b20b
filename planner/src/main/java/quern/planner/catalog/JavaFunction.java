package quern.planner.catalog;

import static java.util.Objects.requireNonNull;

import quern.execution.expr.Literal;
import quern.execution.user.UserFunction;
import quern.execution.user.UserFunctions;

/**
 * A function that is written in Java.
 *
 * @param carrier the constant in which its calls carry it
 */
public record JavaFunction(Literal carrier) implements Routine {
  public static JavaFunction of(UserFunction function) {
    return new JavaFunction(UserFunctions.constant(function));
  }

  public UserFunction function() {
    return requireNonNull(UserFunctions.carriedBy(carrier));
  }
}
