package quern.planner.algebra;

import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import quern.execution.expr.Literal;

/** What is certain of a plan's rows, so that a rewrite may rely on it. */
public final class Facts {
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
  public static boolean isNeverNull(RelNode rel, int column) {
    return new NonNullProof().holds(rel, column);
  }

  /** Whether an expression is NULL for no row of {@code input}. */
  public static boolean isNeverNull(RelNode input, RexNode expression) {
    return new NonNullProof().holds(input, expression);
  }

  /** Whether no two rows agree on all these columns, where NULL agrees with NULL. */
  public static boolean isUnique(RelNode rel, ImmutableBitSet columns) {
    return new UniquenessProof().holds(rel, columns);
  }

  public static boolean hasAtMostOneRow(RelNode rel) {
    return isUnique(rel, ImmutableBitSet.of());
  }

  /** Whether a row of the other input matches at most one row of the left (0) or right (1). */
  public static boolean matchesAtMostOne(Join join, int input) {
    return new UniquenessProof().matchesAtMostOne(join, input);
  }

  private static @Nullable Literal constant(RelNode input, RexNode expression) {
    return expression instanceof RexInputRef column
        ? constant(input, column.getIndex())
        : Rex.literal(expression);
  }
}
