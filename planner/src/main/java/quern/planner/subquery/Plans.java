package quern.planner.subquery;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexNode;
import quern.execution.type.DataType;
import quern.execution.window.WindowFrame;
import quern.planner.algebra.Aggregates;
import quern.planner.algebra.Expand;
import quern.planner.algebra.GroupJoin;
import quern.planner.algebra.Lists;
import quern.planner.algebra.MarkJoin;
import quern.planner.algebra.RecursiveUnion;
import quern.planner.algebra.Rels;
import quern.planner.algebra.Rex;
import quern.planner.algebra.Shared;
import quern.planner.algebra.Types;
import quern.planner.algebra.Window;
import quern.planner.algebra.WorkTable;

/** Questions about whole plans, for rewrites that copy or merge them. */
public final class Plans {
  private static final Set<String> ORDER_FREE = Set.of("count", "min", "max", "rank", "dense_rank");

  private Plans() {}

  /** Whether no expression in the plan, outside a {@link Shared} part, is like {@code rand()}. */
  public static boolean isDeterministic(RelNode plan) {
    return !anyNode(plan, false, Plans::isRandom);
  }

  /** Whether a second run might give other rows, so that a rewrite must share rather than copy. */
  public static boolean mustShare(RelNode plan) {
    return anyNode(plan, false, rel -> isRandom(rel) || dependsOnOrder(rel));
  }

  /** The plan as one that is computed once, unless it has to be computed in each round. */
  public static RelNode share(RelNode plan) {
    return readsWorkTable(plan) ? plan : new Shared(plan);
  }

  /** Whether the plan's rows change with the round of a recursive query around it. */
  public static boolean readsWorkTable(RelNode plan) {
    Set<Integer> defined = new HashSet<>();
    return anyNode(
        plan,
        true,
        rel -> {
          if (rel instanceof RecursiveUnion union) {
            defined.add(union.tableId());
          }
          return rel instanceof WorkTable table && !defined.contains(table.tableId());
        });
  }

  /** A right join as a left join with the same columns. */
  @SuppressWarnings("ArgumentSelectionDefectChecker") // The sides are swapped on purpose.
  public static RelNode asLeftJoin(Join join) {
    int leftWidth = Rels.width(join.getLeft());
    int rightWidth = Rels.width(join.getRight());
    IntUnaryOperator swapped =
        column -> column < leftWidth ? column + rightWidth : column - leftWidth;
    RelNode mirrored =
        Rels.join(
            join.getRight(),
            join.getLeft(),
            JoinRelType.LEFT,
            Rex.remap(join.getCondition(), swapped));
    return Rels.select(
        mirrored, IntStream.range(0, leftWidth + rightWidth).map(swapped).boxed().toList());
  }

  /**
   * A limit without keys takes the order of a sort below it. This gives the same rows by a limit
   * that has those keys itself, or else the limit as it is.
   */
  static RelNode withOrderOnTop(Sort limit) {
    List<RelNode> between = new ArrayList<>();
    RelNode rel = limit.getInput();
    while (rel instanceof Project || rel instanceof Filter) {
      between.add(0, rel);
      rel = rel.getInput(0);
    }
    if (!Rels.keys(limit).isEmpty() || !(rel instanceof Sort below)) {
      return limit;
    }
    RelNode sorted = withOrderOnTop(below);
    if (!sorted.equals(below)) {
      for (RelNode step : between) {
        sorted = Rels.withInputs(step, List.of(sorted));
      }
      return withOrderOnTop((Sort) Rels.withInputs(limit, List.of(sorted)));
    }
    // The sort's columns stay in front, and each step appends its own.
    RelNode rows = Rels.limits(below) ? below : below.getInput();
    List<RexNode> columns = Rex.identity(rows);
    for (RelNode step : between) {
      List<RexNode> input = columns;
      List<RexNode> own = Lists.map(expressions(step), node -> Rex.substitute(node, input));
      if (step instanceof Filter) {
        rows = Rels.filter(rows, own);
      } else {
        int width = Rels.width(rows);
        rows = Rels.append(rows, own);
        columns = Rex.identity(rows).subList(width, width + own.size());
      }
    }
    return Rels.keys(below).isEmpty()
        ? limit
        : Rels.project(
            limit.copy(
                limit.getTraitSet().replace(below.getCollation()), rows, below.getCollation()),
            columns);
  }

  /** The expressions of one node. */
  public static List<RexNode> expressions(RelNode rel) {
    List<RexNode> found = new ArrayList<>();
    if (rel instanceof Project project) {
      found.addAll(project.getProjects());
    } else if (rel instanceof Filter filter) {
      found.add(filter.getCondition());
    } else if (rel instanceof Join join) {
      found.add(join.getCondition());
    } else if (rel instanceof MarkJoin join) {
      found.addAll(List.of(join.condition(), join.membership()));
    } else if (rel instanceof GroupJoin join) {
      found.add(join.condition());
      found.addAll(join.arguments());
    } else if (rel instanceof Expand expand) {
      expand.projections().forEach(found::addAll);
    }
    return found;
  }

  private static boolean isRandom(RelNode rel) {
    return !Lists.all(expressions(rel), Rex::isDeterministic);
  }

  private static boolean dependsOnOrder(RelNode rel) {
    if (rel instanceof Window window) {
      return Lists.any(
          window.spec().calls(),
          call ->
              dependsOnOrder(call.function(), call.type())
                  || (call.frame().unit() == WindowFrame.Unit.ROWS
                      && !call.frame().coversPartition(true)));
    }
    if (rel instanceof Aggregate aggregate) {
      return dependsOnOrder(aggregate.getAggCallList());
    }
    return rel instanceof GroupJoin join
        ? dependsOnOrder(join.calls())
        : rel instanceof Sort sort && Rels.limits(sort);
  }

  private static boolean dependsOnOrder(List<AggregateCall> calls) {
    return Lists.any(
        calls, call -> dependsOnOrder(Aggregates.function(call), Types.dataType(call.type)));
  }

  private static boolean dependsOnOrder(String function, DataType type) {
    boolean exactSum = (function.equals("sum") || function.equals("avg")) && !type.isFloating();
    return !exactSum && !ORDER_FREE.contains(function);
  }

  /** Tests each node once, after one of its parents. */
  public static boolean anyNode(RelNode plan, boolean enterShared, Predicate<RelNode> test) {
    Set<RelNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<RelNode> pending = new ArrayDeque<>(List.of(plan));
    while (!pending.isEmpty()) {
      RelNode rel = pending.pop().stripped();
      if (seen.add(rel) && (enterShared || !(rel instanceof Shared))) {
        if (test.test(rel)) {
          return true;
        }
        rel.getInputs().forEach(pending::push);
      }
    }
    return false;
  }
}
