package quern.execution.join;

import org.jspecify.annotations.Nullable;
import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;
import quern.execution.vector.Vector;

/** The index of a join without keys: one chain of all rows, which makes it a nested loop. */
final class CrossIndex implements JoinIndex {
  private final int buildRowCount;
  private final Buffer links;

  CrossIndex(int rows, Allocator allocator) {
    buildRowCount = rows;
    links = allocator.allocate(4L * rows);
    for (int row = 0; row < rows; row++) {
      links.setInt(row, row + 1 < rows ? row + 1 : END);
    }
  }

  @Override
  public int lookUp(Vector[] keys, int rows, int[] probeRows, int[] buildRows, long[] scratch) {
    int count = buildRowCount == 0 ? 0 : rows;
    for (int row = 0; row < count; row++) {
      probeRows[row] = row;
      buildRows[row] = 0;
    }
    return count;
  }

  @Override
  public @Nullable Buffer links() {
    return buildRowCount > 1 ? links : null;
  }

  @Override
  public void close() {
    links.close();
  }
}
