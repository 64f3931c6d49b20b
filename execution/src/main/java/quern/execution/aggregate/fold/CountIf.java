package quern.execution.aggregate.fold;

import quern.execution.aggregate.RunAccumulator;
import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;
import quern.execution.type.Primitive;
import quern.execution.vector.Vector;

/** Counts the rows in which a condition is true. */
final class CountIf extends ResultStates implements RunAccumulator {
  CountIf(Allocator allocator) {
    super(1, allocator);
  }

  @Override
  public void add(int[] groups, Vector[] arguments, int rows) {
    // A boolean is stored as 0 or 1, and so is its own count.
    Vector counts = arguments[0];
    for (int row = 0; row < rows; row++) {
      long count = counts.isNull(row) ? 0 : counts.getLong(row);
      states.setLong(groups[row], states.getLong(groups[row]) + count);
    }
  }

  @Override
  public void addRun(int group, Vector[] arguments, int[] rows, int from, int to) {
    Buffer truths = arguments[0].data();
    int count = 0;
    for (int i = from; i < to; i++) {
      count += truths.getByte(rows[i]);
    }
    states.setLong(group, states.getLong(group) + count);
  }

  @Override
  public Vector result(int firstGroup, int count) {
    return word(0, Primitive.BIGINT, firstGroup, count);
  }
}
