package quern.planner.rules;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rex.RexNode;
import quern.planner.algebra.Rels;
import quern.planner.algebra.Rex;
import quern.planner.algebra.Types;

/** What several rules do with joins. */
final class Joins {
  private Joins() {}

  /** Rows of the left (0) or right (1) input as the join gives them when they match nothing. */
  static RelNode unmatched(Join join, int side, RelNode rows) {
    int offset = side * Rels.width(join.getLeft());
    List<RexNode> columns = new ArrayList<>();
    for (int i = 0; i < Rels.width(join); i++) {
      columns.add(
          i >= offset && i < offset + Rels.width(rows)
              ? Rex.column(rows, i - offset)
              : Rex.nullOf(Types.dataType(join, i)));
    }
    return Rels.project(rows, columns, Rels.names(join));
  }
}
