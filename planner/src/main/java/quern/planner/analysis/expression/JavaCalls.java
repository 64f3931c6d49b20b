package quern.planner.analysis.expression;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlNode;
import quern.execution.user.UserFunction;
import quern.execution.user.UserFunctions;
import quern.planner.catalog.JavaFunction;
import quern.sql.tree.FunctionCall;

/** Spells the call of a Java function as one of the hidden built-in function that runs it. */
public final class JavaCalls {
  private JavaCalls() {}

  /** {@code call}, of {@code function} whatever its name is. */
  public static FunctionCall of(JavaFunction function, FunctionCall call) {
    List<SqlNode> arguments = new ArrayList<>(call.arguments);
    arguments.add(new Constant(function.carrier()));
    return new FunctionCall(
        call.getParserPosition(),
        UserFunctions.builtInFor(function.function()),
        arguments,
        call.modifiers);
  }

  /** The call as a user would write it: the reverse of {@link #of}, and otherwise itself. */
  static FunctionCall asWritten(FunctionCall call) {
    int last = call.arguments.size() - 1;
    UserFunction function =
        last >= 0 && call.arguments.get(last) instanceof Constant constant
            ? UserFunctions.carriedBy(constant.value())
            : null;
    return function == null
        ? call
        : new FunctionCall(
            call.getParserPosition(),
            function.name(),
            call.arguments.subList(0, last),
            call.modifiers);
  }
}
