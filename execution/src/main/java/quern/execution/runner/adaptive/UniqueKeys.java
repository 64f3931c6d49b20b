package quern.execution.runner.adaptive;

import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.execution.aggregate.Aggregation;
import quern.execution.expr.ColumnRef;
import quern.execution.plan.AggregateStep;
import quern.execution.plan.FilterStep;
import quern.execution.plan.FinishedStep;
import quern.execution.plan.KeyOrderStep;
import quern.execution.plan.Plan;
import quern.execution.plan.ProjectStep;
import quern.execution.plan.RowAggregateStep;
import quern.execution.plan.ShuffleStep;
import quern.execution.plan.UnaryStep;
import quern.execution.plan.WindowStep;
import quern.rdd.RddContext;

/**
 * Spares an aggregation its shuffle where its keys turn out to be unique. Files declare no keys, so
 * a GROUP BY on an id, such as ends most self-joins, must be planned in full. But if its rows cross
 * an earlier shuffle, that stage can see at almost no cost whether the id only ever rises.
 */
public record UniqueKeys(RddContext context) {
  /** A placed plan with such checks added, and the aggregations simplified whose check has held. */
  public Plan apply(Plan root) {
    return root.rewrite((node, below) -> simplify(node.mapInputs(below)));
  }

  private Plan simplify(Plan plan) {
    if (!(plan.step() instanceof AggregateStep && plan.input(0).step() instanceof ShuffleStep)) {
      return plan;
    }
    Plan partial = plan.input(0).input(0);
    if (!(partial.step() instanceof AggregateStep step
        && step.aggregation().phase() == Aggregation.Phase.PARTIAL)) {
      return plan;
    }
    List<ColumnRef> keys = step.aggregation().keys();
    if (keys.isEmpty() || !keys.stream().allMatch(key -> key.type().layout().isInteger())) {
      return plan;
    }
    List<Integer> columns = keys.stream().map(ColumnRef::index).toList();
    if (isUnique(partial.input(0), columns)) {
      Aggregation whole =
          new Aggregation(Aggregation.Phase.COMPLETE, keys, step.aggregation().calls());
      return new Plan(
          new RowAggregateStep(new AggregateStep(whole, false)),
          partial.inputs(),
          plan.schema(),
          plan.rows());
    }
    return plan.withInput(
        0, plan.input(0).withInput(0, partial.withInput(0, watch(partial.input(0), columns))));
  }

  private static boolean isUnique(Plan plan, List<Integer> columns) {
    if (plan.step() instanceof FinishedStep finished) {
      return finished.origin().step() instanceof ShuffleStep
          && finished.origin().input(0).step() instanceof KeyOrderStep check
          && columns.containsAll(check.columns())
          && check.provesUnique(finished.reducerRows().stream().mapToLong(Long::longValue).sum());
    }
    List<Integer> sources = sources(plan, columns);
    return sources != null && isUnique(plan.input(0), sources);
  }

  /** {@code plan} with a check below its next shuffle, if the columns come from there. */
  private Plan watch(Plan plan, List<Integer> columns) {
    if (plan.step() instanceof ShuffleStep) {
      Plan input = plan.input(0);
      return input.step() instanceof KeyOrderStep
          ? plan
          : plan.withInput(
              0, input.then(new KeyOrderStep(columns, context.collectionAccumulator())));
    }
    List<Integer> sources = sources(plan, columns);
    return sources == null ? plan : plan.withInput(0, watch(plan.input(0), sources));
  }

  /** The input columns that these repeat, if the step is one that repeats no row. */
  private static @Nullable List<Integer> sources(Plan plan, List<Integer> columns) {
    if (!(plan.step() instanceof ProjectStep
        || plan.step() instanceof FilterStep
        || plan.step() instanceof WindowStep)) {
      return null;
    }
    List<Integer> sources =
        columns.stream()
            .map(column -> ((UnaryStep) plan.step()).source(column, plan.input(0).width()))
            .toList();
    return sources.contains(UnaryStep.COMPUTED) ? null : sources;
  }
}
