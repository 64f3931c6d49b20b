package quern.execution.aggregate.fold;

import quern.execution.aggregate.RunAccumulator;
import quern.execution.function.VectorKernel;
import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;
import quern.execution.type.Primitive;
import quern.execution.vector.Bitmaps;
import quern.execution.vector.Vector;

/** Counts the rows in which no argument is NULL. */
final class Count extends WordStates implements RunAccumulator {
  Count(Allocator allocator) {
    super(1, allocator);
  }

  @Override
  public void add(int[] groups, Vector[] arguments, int rows) {
    Buffer valid = VectorKernel.validInAll(arguments, rows, allocator);
    if (valid == null) {
      countAll(groups, rows);
      return;
    }
    for (int row = 0; row < rows; row++) {
      states.setLong(groups[row], states.getLong(groups[row]) - Bitmaps.mask(valid, row));
    }
    valid.close();
  }

  @Override
  public void addRun(int group, Vector[] arguments, int[] rows, int from, int to) {
    states.setLong(group, states.getLong(group) + (to - from));
  }

  @Override
  public void merge(int[] groups, Vector[] state, int rows) {
    Buffer counts = state[0].data();
    for (int row = 0; row < rows; row++) {
      states.setLong(groups[row], states.getLong(groups[row]) + counts.getLong(row));
    }
  }

  @Override
  public Vector[] state(int firstGroup, int count) {
    return new Vector[] {result(firstGroup, count)};
  }

  @Override
  public Vector result(int firstGroup, int count) {
    return word(0, Primitive.BIGINT, firstGroup, count);
  }

  private void countAll(int[] groups, int rows) {
    Buffer counts = states;
    for (int row = 0; row < rows; row++) {
      counts.setLong(groups[row], counts.getLong(groups[row]) + 1);
    }
  }
}
