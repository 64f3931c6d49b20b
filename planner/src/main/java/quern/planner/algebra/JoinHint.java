package quern.planner.algebra;

import java.util.List;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.hint.HintPredicates;
import org.apache.calcite.rel.hint.HintStrategyTable;
import org.apache.calcite.rel.hint.RelHint;
import org.jspecify.annotations.Nullable;

/** How the user wants one input of a join to be treated. */
public enum JoinHint {
  /** Build one hash table of this input, for all tasks. */
  BROADCAST,
  /** Partition both inputs by the keys, and build the hash tables of this one. */
  SHUFFLE;

  /** Calcite's planner insists on knowing each hint that it meets. */
  static final HintStrategyTable STRATEGIES =
      HintStrategyTable.builder()
          .hintStrategy(BROADCAST.name(), HintPredicates.JOIN)
          .hintStrategy(SHUFFLE.name(), HintPredicates.JOIN)
          .build();

  /** The hint on a join's left (0) or right (1) input, if there is one. */
  public static @Nullable JoinHint of(Join join, int input) {
    for (RelHint hint : join.getHints()) {
      if (hint.listOptions.contains(Integer.toString(input))) {
        return valueOf(hint.hintName);
      }
    }
    return null;
  }

  /** The join with this hint on its left (0) or right (1) input. */
  public Join on(Join join, int input) {
    return (Join)
        join.attachHints(
            List.of(RelHint.builder(name()).hintOption(Integer.toString(input)).build()));
  }
}
