package quern.planner.cost;

import org.jspecify.annotations.Nullable;

/**
 * One way to join a set of a {@link JoinGraph}'s relations.
 *
 * @param left null for a single relation, as is {@code right}
 */
record JoinTree(long relations, double cost, @Nullable JoinTree left, @Nullable JoinTree right) {
  static JoinTree of(int relation) {
    return new JoinTree(1L << relation, 0, null, null);
  }
}
