package quern.planner.rules;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import quern.planner.algebra.Aggregates;
import quern.planner.algebra.Lists;
import quern.planner.algebra.RecursiveUnion;
import quern.planner.algebra.Rels;
import quern.planner.algebra.Rex;
import quern.planner.algebra.Scan;
import quern.planner.algebra.Shared;
import quern.planner.algebra.Types;
import quern.planner.cost.Costs;
import quern.planner.cost.Estimates;
import quern.planner.subquery.Plans;

/**
 * Computes in one pass the aggregates that read the same tables by the same keys, each under its
 * own filters. Those become the FILTER of its calls, and each reads its part of the shared result.
 */
final class MergeAggregates {
  static final String NAME = "merge-aggregates";

  /** Every row is tested once for each, and the search for partners is quadratic. */
  private static final int MAX_MERGED = 16;

  private final Estimates estimates;
  private final IdentityHashMap<RelNode, RelNode> replacements = new IdentityHashMap<>();
  private final IdentityHashMap<RelNode, RelNode> done = new IdentityHashMap<>();

  MergeAggregates(Estimates estimates) {
    this.estimates = estimates;
  }

  RelNode rewrite(RelNode plan) {
    Map<List<Object>, List<Aggregate>> alike = new LinkedHashMap<>();
    Rels.transformUp(
        plan,
        rel -> {
          if (rel instanceof Aggregate aggregate
              && !Lists.any(aggregate.getAggCallList(), Aggregates::isOrderSensitive)) {
            List<Object> shape = Fusion.shape(aggregate.getInput());
            if (shape != null) {
              alike
                  .computeIfAbsent(
                      List.of(shape, aggregate.getGroupCount()), key -> new ArrayList<>())
                  .add(aggregate);
            }
          }
          return rel;
        });
    alike.values().forEach(this::mergeSome);
    return replacements.isEmpty() ? plan : withoutIdleSharing(replace(plan));
  }

  private void mergeSome(List<Aggregate> candidates) {
    List<Aggregate> waiting = new ArrayList<>(candidates);
    while (waiting.size() > 1) {
      List<Aggregate> group = List.copyOf(waiting.subList(0, Math.min(waiting.size(), MAX_MERGED)));
      Fusion fusion = fuse(group);
      if (fusion == null && group.size() > 2) {
        Aggregate first = group.get(0);
        group = Lists.filter(group, other -> other == first || fuse(List.of(first, other)) != null);
        fusion = group.size() > 1 ? fuse(group) : null;
      }
      if (fusion != null && pays(group, fusion)) {
        merge(group, fusion);
      }
      waiting.removeAll(group);
    }
  }

  /** The fused inputs, if the aggregates have the same keys there. */
  private @Nullable Fusion fuse(List<Aggregate> group) {
    Fusion fusion = Fusion.of(Lists.map(group, Aggregate::getInput), estimates);
    for (int i = 1; fusion != null && i < group.size(); i++) {
      if (!keys(group.get(i), fusion.views().get(i))
          .equals(keys(group.get(0), fusion.views().get(0)))) {
        return null;
      }
    }
    return fusion;
  }

  /**
   * The groups count as a loss in full: no join above a shared aggregate can filter its scans, and
   * that might have left next to none.
   */
  private boolean pays(List<Aggregate> group, Fusion fusion) {
    double apart = 0;
    int tests = 0;
    for (Aggregate aggregate : group) {
      apart += scanCost(aggregate.getInput());
      tests += 1 + aggregate.getAggCallList().size();
    }
    double rows = estimates.rows(fusion.rel());
    RelNode keys = Rels.project(fusion.rel(), keys(group.get(0), fusion.views().get(0)));
    double grouping =
        Rels.width(keys) == 0
            ? 0
            : Costs.aggregation(
                rows, estimates.groupSize(keys, ImmutableBitSet.range(Rels.width(keys))));
    return scanCost(fusion.rel()) + Costs.conditionalCalls(rows, tests) + grouping < apart;
  }

  private double scanCost(RelNode rel) {
    if (rel instanceof Filter filter && filter.getInput() instanceof Scan scan) {
      return Costs.scan(estimates.rowsRead(scan, filter.getCondition()), Rels.width(scan));
    }
    if (rel instanceof Scan scan) {
      return Costs.scan(estimates.rows(scan), Rels.width(scan));
    }
    return rel instanceof Shared ? 0 : rel.getInputs().stream().mapToDouble(this::scanCost).sum();
  }

  private void merge(List<Aggregate> group, Fusion fusion) {
    List<RexNode> columns = keys(group.get(0), fusion.views().get(0));
    int keyCount = columns.size();
    List<AggregateCall> calls = new ArrayList<>();
    List<List<Integer>> results = new ArrayList<>();
    for (int i = 0; i < group.size(); i++) {
      Fusion.View view = fusion.views().get(i);
      List<AggregateCall> own = new ArrayList<>(group.get(i).getAggCallList());
      // The count tells the groups in which this aggregate has rows.
      own.add(Aggregates.countRows());
      results.add(
          Lists.map(own, call -> keyCount + Lists.place(over(call, view, fusion, columns), calls)));
    }
    RelNode merged =
        new Shared(
            Rels.aggregate(
                Rels.project(fusion.rel(), columns), ImmutableBitSet.range(keyCount), calls));
    for (int i = 0; i < group.size(); i++) {
      replacements.put(group.get(i), part(merged, group.get(i), results.get(i)));
    }
  }

  /** The call on a view's rows. What it reads is added to the {@code columns}. */
  private static AggregateCall over(
      AggregateCall call, Fusion.View view, Fusion fusion, List<RexNode> columns) {
    List<Integer> arguments =
        Lists.map(
            call.getArgList(), argument -> Lists.place(value(argument, view, fusion), columns));
    RexNode filter =
        Rex.and(
            view.condition(), call.hasFilter() ? value(call.filterArg, view, fusion) : Rex.TRUE);
    return call.withArgList(arguments)
        .withFilter(filter.equals(Rex.TRUE) ? Aggregates.NO_FILTER : Lists.place(filter, columns));
  }

  /** A view's column, in a form that cannot fail on the rows of the other views. */
  private static RexNode value(int column, Fusion.View view, Fusion fusion) {
    RexNode value = view.columns().get(column);
    return !Rex.canFail(value)
            || Lists.all(fusion.views(), other -> other.columns().contains(value))
        ? value
        : Rex.ifElse(view.condition(), value, Rex.nullOf(Types.dataType(value)));
  }

  /** One aggregate's rows, given where the merged one has its calls and, last, its count. */
  private static RelNode part(RelNode merged, Aggregate original, List<Integer> results) {
    int calls = results.size() - 1;
    RelNode groups =
        original.getGroupCount() == 0
            ? merged
            : Rels.filter(
                merged, Rex.compare("<>", Rex.column(merged, results.get(calls)), Rex.bigint(0)));
    List<Integer> columns =
        Lists.concat(Rels.range(0, original.getGroupCount()), results.subList(0, calls));
    return Rels.project(
        groups, Lists.map(columns, column -> Rex.column(merged, column)), Rels.names(original));
  }

  private static List<RexNode> keys(Aggregate aggregate, Fusion.View view) {
    return Lists.map(aggregate.getGroupSet().toList(), view.columns()::get);
  }

  /** A replacement may read a shared plan in which there are others to make. */
  private RelNode replace(RelNode rel) {
    RelNode result = done.get(rel);
    if (result == null) {
      result = Rels.mapInputs(replacements.getOrDefault(rel, rel), this::replace);
      done.put(rel, result);
    }
    return result;
  }

  /**
   * What only the merged aggregates had in common now has one reader, whose joins may filter it.
   */
  private static RelNode withoutIdleSharing(RelNode plan) {
    if (Plans.anyNode(plan, true, RecursiveUnion.class::isInstance)) {
      // Each round is a reader.
      return plan;
    }
    Map<Integer, Integer> readers = new HashMap<>();
    countReaders(plan, readers);
    return Rels.transformUp(
        plan,
        rel ->
            rel instanceof Shared shared && readers.getOrDefault(shared.sharedId(), 0) == 1
                ? shared.getInput()
                : rel);
  }

  private static void countReaders(RelNode rel, Map<Integer, Integer> readers) {
    if (!(rel instanceof Shared shared) || readers.merge(shared.sharedId(), 1, Integer::sum) == 1) {
      rel.getInputs().forEach(input -> countReaders(input, readers));
    }
  }
}
