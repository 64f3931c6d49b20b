package quern.planner.algebra;

import java.util.Map;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSyntax;
import org.jspecify.annotations.Nullable;
import quern.execution.function.FunctionDefinition;
import quern.execution.function.FunctionRegistry;

/**
 * The operator of every scalar call. Calcite knows a connective or comparison by its kind alone.
 */
final class FunctionOperator extends SqlOperator {
  private static final Map<String, SqlKind> KINDS =
      Map.ofEntries(
          Map.entry("and", SqlKind.AND),
          Map.entry("or", SqlKind.OR),
          Map.entry("not", SqlKind.NOT),
          Map.entry("=", SqlKind.EQUALS),
          Map.entry("<>", SqlKind.NOT_EQUALS),
          Map.entry("<", SqlKind.LESS_THAN),
          Map.entry("<=", SqlKind.LESS_THAN_OR_EQUAL),
          Map.entry(">", SqlKind.GREATER_THAN),
          Map.entry(">=", SqlKind.GREATER_THAN_OR_EQUAL),
          Map.entry("<=>", SqlKind.IS_NOT_DISTINCT_FROM),
          Map.entry("isnull", SqlKind.IS_NULL),
          Map.entry("isnotnull", SqlKind.IS_NOT_NULL));
  private static final Map<String, String> MIRRORED =
      Map.of("=", "=", "<>", "<>", "<=>", "<=>", "<", ">", ">", "<", "<=", ">=", ">=", "<=");

  private @Nullable FunctionDefinition definition;

  FunctionOperator(String function) {
    super(function, KINDS.getOrDefault(function, SqlKind.OTHER_FUNCTION), 0, 0, null, null, null);
  }

  FunctionDefinition definition() {
    FunctionDefinition found = definition;
    if (found == null) {
      found = FunctionRegistry.get(getName());
      definition = found;
    }
    return found;
  }

  /** The comparison that gives the same answer with its operands swapped, if this is one. */
  static @Nullable String mirrored(String function) {
    return MIRRORED.get(function);
  }

  @Override
  public SqlSyntax getSyntax() {
    return SqlSyntax.FUNCTION;
  }

  // These two make a = b equal to b = a, and a < b to b > a.
  @Override
  public boolean isSymmetrical() {
    return getName().equals(mirrored(getName()));
  }

  @Override
  public @Nullable SqlOperator reverse() {
    String mirrored = mirrored(getName());
    return mirrored == null ? null : new FunctionOperator(mirrored);
  }
}
