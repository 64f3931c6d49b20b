package quern.execution.runner;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.execution.aggregate.Aggregation;
import quern.execution.expr.ColumnRef;
import quern.execution.join.Join;
import quern.execution.join.JoinKey;
import quern.execution.join.JoinType;
import quern.execution.join.Side;
import quern.execution.plan.AggregateStep;
import quern.execution.plan.JoinStep;
import quern.execution.plan.Plan;
import quern.execution.plan.RecursiveStep;
import quern.execution.plan.UnionStep;
import quern.execution.plan.WorkTableStep;

/** Runs a recursive query round by round. Each round is planned anew, with its real sizes. */
final class Recursion {
  private Recursion() {}

  /** The union of all rounds, each of them finished, or of enough to give {@code wanted} rows. */
  static Plan run(Plan seed, RecursiveStep step, long wanted, Stages stages) {
    List<Plan> rounds = new ArrayList<>();
    Plan last = stages.keep(step.all() ? seed : distinct(seed));
    rounds.add(last);
    for (double rows = last.rows(); last.rows() > 0 && rows < wanted; rows += last.rows()) {
      if (rounds.size() > step.maxRounds()) {
        throw new QuernException(
                ErrorCode.RECURSION_LIMIT_EXCEEDED,
                "The recursive query still gave rows after " + step.maxRounds() + " rounds")
            .withHint(
                "Give it a condition that ends it, or write MAX RECURSION LEVEL n before its AS.");
      }
      Plan round = bind(step.round(), step.tableId(), last);
      last = stages.keep(step.all() ? round : without(distinct(round), union(rounds)));
      rounds.add(last);
    }
    return union(rounds);
  }

  private static Plan bind(Plan plan, int tableId, Plan rows) {
    return plan.rewrite(
        (node, below) -> {
          if (node.step().equals(new WorkTableStep(tableId))) {
            return rows;
          }
          Plan bound = node.mapInputs(below);
          return node.step() instanceof RecursiveStep inner
              ? bound.withStep(
                  new RecursiveStep(
                      below.apply(inner.round()), inner.tableId(), inner.all(), inner.maxRounds()))
              : bound;
        });
  }

  private static Plan union(List<Plan> rounds) {
    return new Plan(
        new UnionStep(),
        rounds,
        rounds.get(0).schema(),
        rounds.stream().mapToDouble(Plan::rows).sum());
  }

  private static Plan distinct(Plan plan) {
    List<ColumnRef> keys = IntStream.range(0, plan.width()).mapToObj(plan::column).toList();
    return plan.then(
        new AggregateStep(new Aggregation(Aggregation.Phase.COMPLETE, keys, List.of()), true));
  }

  private static Plan without(Plan plan, Plan seen) {
    List<Integer> columns = IntStream.range(0, plan.width()).boxed().toList();
    List<JoinKey> keys =
        columns.stream()
            .map(column -> new JoinKey(column, column, JoinKey.Nulls.MATCH_NULL))
            .toList();
    Join join =
        new Join(JoinType.ANTI, plan.types(), seen.types(), keys, null, columns, Side.RIGHT);
    return new Plan(
        new JoinStep(join, JoinStep.Hint.NONE, false),
        List.of(plan, seen),
        plan.schema(),
        plan.rows());
  }
}
