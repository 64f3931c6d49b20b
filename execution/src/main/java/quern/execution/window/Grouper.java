package quern.execution.window;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import quern.execution.ExecContext;
import quern.execution.hash.GroupTable;
import quern.execution.vector.Vector;

/** Numbers the distinct rows of some vectors densely. Without vectors, every row is group 0. */
final class Grouper implements AutoCloseable {
  private final ExecContext context;
  private @Nullable GroupTable table;

  Grouper(ExecContext context) {
    this.context = context;
  }

  int[] assign(Vector[] keys, int rows) {
    int[] groups = new int[rows];
    if (keys.length > 0) {
      if (table == null) {
        table = new GroupTable(Arrays.stream(keys).map(Vector::type).toList(), context);
      }
      table.assign(keys, rows, groups);
    }
    return groups;
  }

  int size() {
    return table == null ? 1 : table.size();
  }

  @Override
  public void close() {
    if (table != null) {
      table.close();
      table = null;
    }
  }
}
