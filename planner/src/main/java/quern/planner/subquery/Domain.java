package quern.planner.subquery;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.jspecify.annotations.Nullable;
import quern.planner.algebra.GroupJoin;
import quern.planner.algebra.MarkJoin;
import quern.planner.algebra.Origin;
import quern.planner.algebra.Rels;
import quern.planner.algebra.Subplans;

/** The distinct values that some columns take in the rows on the left of a join. */
final class Domain {
  private RelNode rows;

  Domain(RelNode rows) {
    this.rows = rows;
  }

  /** The rows themselves. Ask after {@link #of}, which may have to share them. */
  RelNode rows() {
    return rows;
  }

  /** One row for each combination of values of these columns, and perhaps for more. */
  RelNode of(List<Integer> columns) {
    RelNode source = withoutJoins(rows, columns);
    if (source == null) {
      source = Rels.select(rows, columns);
    }
    if (Subplans.mustShare(source)) {
      rows = Subplans.share(rows);
      source = Rels.select(rows, columns);
    }
    return Rels.distinct(source);
  }

  /**
   * The columns from below the joins that earlier subqueries left, or null if there are none.
   * Copying those too would double the plan with each subquery.
   */
  private static @Nullable RelNode withoutJoins(RelNode rel, List<Integer> columns) {
    boolean joins =
        rel instanceof MarkJoin
            || rel instanceof GroupJoin
            || (rel instanceof Join join && join.getJoinType() != JoinRelType.INNER);
    if (!(joins || rel instanceof Project || rel instanceof Filter)) {
      return null;
    }
    List<Integer> sources = new ArrayList<>();
    for (int column : columns) {
      Origin origin = Origin.of(rel, column);
      if (origin == null || origin.side() != 0 || origin.padded()) {
        return null;
      }
      sources.add(origin.column());
    }
    RelNode deeper = withoutJoins(rel.getInput(0), sources);
    return deeper == null && joins ? Rels.select(rel.getInput(0), sources) : deeper;
  }
}
