package quern.planner.rules.join;

import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Join;
import quern.planner.algebra.Hinted;
import quern.planner.algebra.Rels;

/** Moves each hint on a relation to the nearest join above it, and drops one that has none. */
public final class ResolveHints {
  private ResolveHints() {}

  public static RelNode resolve(RelNode plan) {
    RelNode onJoins =
        Rels.transformUp(plan, rel -> rel instanceof Join join ? withHints(join) : rel);
    return Rels.transformUp(onJoins, rel -> rel instanceof Hinted hinted ? hinted.getInput() : rel);
  }

  private static Join withHints(Join join) {
    Join hinted = join;
    for (int side = 0; side < 2; side++) {
      RelNode below = join.getInput(side);
      while (!(below instanceof Hinted) && below instanceof SingleRel single) {
        below = single.getInput();
      }
      if (below instanceof Hinted relation) {
        hinted = relation.hint().on(hinted, side);
      }
    }
    return hinted;
  }
}
