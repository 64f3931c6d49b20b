package quern.planner.selfjoin;

import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import quern.planner.algebra.JoinKeys;
import quern.planner.algebra.Rels;
import quern.planner.algebra.Rex;
import quern.planner.cost.Estimates;

/** Compares a window with the join that it would replace. Costs are about nanoseconds a row. */
final class WindowCost {
  /** Either plan takes a millisecond or so on this many rows, and the window has fewer steps. */
  private static final double FEW_ROWS = 10_000;

  private static final double SCAN = 4;
  private static final double GROUP = 15;
  private static final double PROBE = 15;
  private static final double PAIR = 8;
  private static final double HASH_WINDOW = 20;
  private static final double SORT_WINDOW = 60;

  private WindowCost() {}

  /** Whether the window is no dearer, where {@code inner} is the join's filtered right input. */
  static boolean pays(Lookup lookup, RelNode inner, Site site, Frame frame, Estimates estimates) {
    ImmutableBitSet keys =
        Rex.columns(frame.partition().stream().filter(RexInputRef.class::isInstance).toList());
    // A filter on the keys alone will pass below the window.
    List<RexNode> keyFilters =
        Rex.conjuncts(site.outerFilter()).stream()
            .filter(filter -> keys.contains(Rex.columns(filter)))
            .toList();
    double rows = estimates.rows(Rels.filter(site.wantedRows(), keyFilters));
    if (rows <= FEW_ROWS) {
      return true;
    }
    double groups =
        estimates.groups(
            Rels.project(site.base(), frame.partition()),
            ImmutableBitSet.range(frame.partition().size()));
    double askers = estimates.rows(lookup.left());
    double innerRows = estimates.rows(inner);
    // A runtime filter drops the inner rows whose key no outer row has.
    double reached = innerRows * Math.min(1, askedKeys(lookup, estimates) / groups);
    boolean pairs =
        !frame.order().isEmpty()
            || lookup.via().contains(Shape.BEST_ROW)
            || lookup.via().contains(Shape.OTHER_VALUE);
    double join =
        SCAN * estimates.rows(site.base())
            + GROUP * reached
            + PROBE * askers
            + (pairs ? PAIR * askers * innerRows / groups : 0);
    return rows * (frame.order().isEmpty() ? HASH_WINDOW : SORT_WINDOW) <= join;
  }

  private static double askedKeys(Lookup lookup, Estimates estimates) {
    List<RexNode> keys =
        JoinKeys.of(Rex.and(lookup.conditions()), lookup.rightWidth()).keys().stream()
            .map(JoinKeys.Key::right)
            .toList();
    return estimates.groups(Rels.project(lookup.left(), keys), ImmutableBitSet.range(keys.size()));
  }
}
