package quern.planner.rules;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import quern.planner.algebra.Aggregates;
import quern.planner.algebra.Expand;
import quern.planner.algebra.Lists;
import quern.planner.algebra.Rels;
import quern.planner.algebra.Rex;
import quern.planner.algebra.Rule;
import quern.planner.cost.Estimates;

/** Computes grouping sets from the groups by all their keys, and not each from the rows. */
final class AggregateBelowExpand extends Rule<Aggregate> {
  static final String NAME = "aggregate-below-expand";

  /** Above this share of the rows, the finest groups are not worth making first. */
  private static final double MAX_GROUPS = 0.5;

  private final Estimates estimates;

  AggregateBelowExpand(Estimates estimates) {
    super(NAME, Aggregate.class);
    this.estimates = estimates;
  }

  @Override
  protected @Nullable RelNode rewrite(Aggregate aggregate) {
    if (!(aggregate.getInput() instanceof Expand expand)) {
      return null;
    }
    RelNode input = expand.getInput();
    List<RexNode> keyValues =
        aggregate.getGroupSet().toList().stream()
            .flatMap(key -> expand.alternatives(key).stream())
            .toList();
    ImmutableBitSet keys = Rex.columns(keyValues);
    boolean possible =
        !keys.isEmpty()
            && Lists.all(keyValues, value -> value instanceof RexInputRef || Rex.isConstant(value))
            && Lists.all(aggregate.getAggCallList(), each -> TwoSteps.isPossible(each, expand))
            && Lists.all(
                Aggregates.columns(aggregate.getAggCallList()),
                column -> source(expand, column) >= 0);
    if (!possible || estimates.groups(input, keys) > estimates.rows(input) * MAX_GROUPS) {
      return null;
    }
    TwoSteps steps =
        new TwoSteps(
            Lists.map(
                aggregate.getAggCallList(),
                each -> Aggregates.remap(each, column -> source(expand, column))),
            input);
    RelNode finest = Rels.aggregate(input, keys, steps.first());
    List<List<RexNode>> projections = new ArrayList<>();
    for (List<RexNode> original : expand.projections()) {
      List<RexNode> projection = new ArrayList<>();
      aggregate
          .getGroupSet()
          .forEachInt(key -> projection.add(Rex.remap(original.get(key), keys::indexOf)));
      projection.addAll(Rex.identity(finest).subList(keys.cardinality(), Rels.width(finest)));
      projections.add(projection);
    }
    int keyCount = aggregate.getGroupCount();
    List<String> names = new ArrayList<>(Rels.names(aggregate).subList(0, keyCount));
    names.addAll(Rels.names(finest).subList(keys.cardinality(), Rels.width(finest)));
    return steps.combine(
        new Expand(finest, projections, names),
        ImmutableBitSet.range(keyCount),
        keyCount,
        Rels.names(aggregate));
  }

  /** The input's column that every projection gives in this place, or -1. */
  private static int source(Expand expand, int column) {
    return expand.common(column) instanceof RexInputRef source ? source.getIndex() : -1;
  }
}
