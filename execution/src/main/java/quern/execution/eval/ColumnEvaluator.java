package quern.execution.eval;

import org.jspecify.annotations.Nullable;
import quern.execution.memory.Allocator;
import quern.execution.vector.Gather;
import quern.execution.vector.Vector;

/** A column of the input, which is copied only if some of its rows are left out. */
record ColumnEvaluator(int index, Allocator allocator) implements Evaluator {
  @Override
  public Vector evaluate(Vector[] columns, int @Nullable [] rows, int count) {
    return rows == null
        ? Gather.range(columns[index], 0, count, allocator)
        : Gather.rows(columns[index], rows, count, allocator);
  }
}
