package quern.planner.rules;

import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import quern.execution.ExecContext;
import quern.planner.algebra.Rewriter;
import quern.planner.cost.Estimates;

/** Runs the rewrites of one statement, in order. */
public final class Optimizer {
  /**
   * An optimized plan.
   *
   * @param estimates holds what has been worked out so far
   * @param notes lines for EXPLAIN
   */
  public record Result(RelNode plan, Estimates estimates, List<String> notes) {}

  private Optimizer() {}

  /**
   * Optimizes a bound plan. Its columns keep their types but not their names.
   *
   * @param context where constants are folded and tables sampled
   * @param off what {@link RuleNames#parse} made of {@code rules.off}
   */
  public static Result optimize(RelNode plan, ExecContext context, Set<String> off) {
    return new Result(plan, new Estimates(context), new Rewriter(off).notes());
  }
}
