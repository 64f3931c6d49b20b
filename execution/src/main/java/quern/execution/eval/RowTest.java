package quern.execution.eval;

import org.jspecify.annotations.Nullable;
import quern.execution.vector.Vector;

/** A shared, branch-free loop that selects rows by the values of its operands. */
interface RowTest {
  /** As {@link RowFilter#select}, on operands that are as long as the input. */
  int test(Vector[] operands, int @Nullable [] rows, int count, int[] out);
}
