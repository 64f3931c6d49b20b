package quern.planner.analysis.plan;

import java.util.List;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalIntersect;
import org.apache.calcite.rel.logical.LogicalMinus;
import org.apache.calcite.rel.logical.LogicalUnion;
import quern.execution.expr.ColumnRef;
import quern.execution.expr.Expr;

/** The plans that have several inputs. */
public final class Combinations {
  private Combinations() {}

  public static Plan join(Plan left, Plan right, JoinRelType type, Expr condition) {
    if (type.generatesNullsOnLeft()) {
      left.refuseInRecursion("the optional side of an outer join");
    }
    if (type.generatesNullsOnRight() || !type.projectsRight()) {
      right.refuseInRecursion("the optional side of an outer, semi or anti join");
    }
    List<Plan> inputs = List.of(left, right);
    return new Plan(
        type.projectsRight() ? left.with(right.columns()) : left.columns(),
        inputs,
        emitter -> emitter.row(inputs).join(type, condition));
  }

  /** Joins each row of {@code left} to the rows that {@code right} gives for these arguments. */
  public static Plan lateral(Plan left, Subplan right, List<Expr> arguments, JoinRelType type) {
    return new Plan(
        left.with(right.plan().columns()),
        List.of(left, right.plan()),
        emitter -> emitter.row(List.of(left)).correlate(right, arguments, type));
  }

  /** The inputs have the types of {@code output}. */
  public static Plan union(List<Plan> inputs, boolean all, List<ColumnRef> output) {
    return new Plan(output, inputs, emitter -> LogicalUnion.create(emitter.emit(inputs), all));
  }

  public static Plan intersect(List<Plan> inputs, boolean all, List<ColumnRef> output) {
    return new Plan(output, inputs, emitter -> LogicalIntersect.create(emitter.emit(inputs), all));
  }

  public static Plan except(List<Plan> inputs, boolean all, List<ColumnRef> output) {

    return new Plan(output, inputs, emitter -> LogicalMinus.create(emitter.emit(inputs), all));
  }

  /** Each projection of each row. The expressions hold no deferred value. */
  public static Plan expand(Plan input, List<List<Expr>> projections, List<ColumnRef> output) {
    return new Plan(
        output, List.of(input), emitter -> emitter.row(List.of(input)).expand(projections, output));
  }
}
