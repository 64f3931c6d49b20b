package quern.planner.algebra;

import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import quern.execution.expr.Literal;

/** What is certain of a plan's rows, so that a rewrite may rely on it. */
public final class Facts {
  private static final Set<String> COUNTING = Set.of("row_number", "rank", "dense_rank", "count");

  private Facts() {}

  /** The value that a column has in every row, or null if it is not known to have just one. */
  public static @Nullable Literal constant(RelNode node, int column) {
    RelNode rel = node.stripped();
    if (rel instanceof Project project) {
      return constant(project.getInput(), project.getProjects().get(column));
    }
    if (rel instanceof Expand expand) {
      RexNode common = expand.common(column);
      return common == null ? null : constant(expand.getInput(), common);
    }
    Origin origin = Origin.of(rel, column);
    return origin == null || origin.padded() ? null : constant(origin.input(), origin.column());
  }

  /** Whether no row has NULL in this column. */
  public static boolean isNeverNull(RelNode node, int column) {
    RelNode rel = node.stripped();
    if (rel instanceof Scan scan) {
      return scan.statistics(column).nulls() == 0;
    }
    if (rel instanceof LiteralRows literal) {
      return literal.rows().stream().noneMatch(row -> row.get(column).isNull());
    }
    if (rel instanceof Project project) {
      return isNeverNull(project.getInput(), project.getProjects().get(column));
    }
    if (rel instanceof Expand expand) {
      return expand.alternatives(column).stream()
          .distinct()
          .allMatch(e -> isNeverNull(expand.getInput(), e));
    }
    if (rel instanceof Union) {
      return rel.getInputs().stream().allMatch(input -> isNeverNull(input, column));
    }
    if (rel instanceof Aggregate aggregate && column >= aggregate.getGroupCount()) {
      return isNeverNull(
          aggregate, aggregate.getAggCallList().get(column - aggregate.getGroupCount()));
    }
    if (rel instanceof Window window && COUNTING.contains(window.function(column))) {
      return true;
    }
    if (Nulls.rejects(condition(rel), ImmutableBitSet.of(column))) {
      return true;
    }
    Origin origin = Origin.of(rel, column);
    return origin != null && !origin.padded() && isNeverNull(origin.input(), origin.column());
  }

  /** Whether an expression is NULL for no row of {@code input}. */
  public static boolean isNeverNull(RelNode input, RexNode expression) {
    return Nulls.isNeverNull(expression, column -> isNeverNull(input, column));
  }

  /** Whether no two rows agree on all these columns, where NULL agrees with NULL. */
  public static boolean isUnique(RelNode node, ImmutableBitSet columns) {
    RelNode rel = node.stripped();
    if (rel instanceof Aggregate aggregate) {
      ImmutableBitSet keys = ImmutableBitSet.range(aggregate.getGroupCount());
      return columns.contains(keys)
          || isUnique(aggregate.getInput(), Origin.columns(rel, columns, 0));
    }
    if (rel instanceof LiteralRows literal) {
      return literal.rows().size() <= 1;
    }
    if (rel instanceof Sort sort && (Rels.fetch(sort) == 0 || Rels.fetch(sort) == 1)) {
      return true;
    }
    if (rel instanceof SetOp operation) {
      return !operation.all && columns.cardinality() == Rels.width(rel);
    }
    if (rel instanceof Join join && join.getJoinType().projectsRight()) {
      return isUniqueThrough(join, columns, 0) || isUniqueThrough(join, columns, 1);
    }
    if (rel instanceof Window window && numbersRows(window, columns)) {
      return true;
    }
    boolean repeatsNoRow =
        rel instanceof Project
            || rel instanceof Filter
            || rel instanceof Sort
            || rel instanceof Join
            || rel instanceof MarkJoin
            || rel instanceof GroupJoin
            || rel instanceof Window
            || rel instanceof Shared;
    return repeatsNoRow && isUnique(rel.getInput(0), Origin.columns(rel, columns, 0));
  }

  public static boolean hasAtMostOneRow(RelNode rel) {
    return isUnique(rel, ImmutableBitSet.of());
  }

  /** Whether a row of the other input matches at most one row of the left (0) or right (1). */
  public static boolean matchesAtMostOne(Join join, int input) {
    return isUnique(join.getInput(input), JoinKeys.of(join).columns(input));
  }

  private static boolean numbersRows(Window window, ImmutableBitSet columns) {
    return columns.contains(ImmutableBitSet.of(window.spec().partition()))
        && columns.asList().stream()
            .anyMatch(column -> window.function(column).equals("row_number"));
  }

  private static boolean isUniqueThrough(Join join, ImmutableBitSet columns, int input) {
    boolean padded =
        input == 0
            ? join.getJoinType().generatesNullsOnLeft()
            : join.getJoinType().generatesNullsOnRight();
    return !padded
        && isUnique(join.getInput(input), Origin.columns(join, columns, input))
        && matchesAtMostOne(join, 1 - input);
  }

  private static @Nullable Literal constant(RelNode input, RexNode expression) {
    return expression instanceof RexInputRef column
        ? constant(input, column.getIndex())
        : Rex.literal(expression);
  }

  private static boolean isNeverNull(Aggregate aggregate, AggregateCall call) {
    return switch (Aggregates.function(call)) {
      case "count" -> true;
      case "min", "max", "sum", "avg" ->
          aggregate.getGroupCount() > 0
              && !call.hasFilter()
              && isNeverNull(aggregate.getInput(), call.getArgList().get(0));
      default -> false;
    };
  }

  /** What every row that a node gives has passed. */
  private static RexNode condition(RelNode rel) {
    if (rel instanceof Join join
        && (join.getJoinType() == JoinRelType.INNER || join.getJoinType() == JoinRelType.SEMI)) {
      return join.getCondition();
    }
    return rel instanceof Filter filter ? filter.getCondition() : Rex.TRUE;
  }
}
