package quern.execution.aggregate.fold;

import quern.execution.memory.Allocator;
import quern.execution.vector.Vector;

/** The base of accumulators whose partial state is their result so far, which adds like a value. */
abstract class ResultStates extends WordStates {
  ResultStates(int words, Allocator allocator) {
    super(words, allocator);
  }

  @Override
  public final void merge(int[] groups, Vector[] state, int rows) {
    add(groups, state, rows);
  }

  @Override
  public final Vector[] state(int firstGroup, int count) {
    return new Vector[] {result(firstGroup, count)};
  }
}
