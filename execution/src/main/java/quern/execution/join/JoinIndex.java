package quern.execution.join;

import org.jspecify.annotations.Nullable;
import quern.execution.memory.Buffer;
import quern.execution.vector.Vector;

/** Finds the build rows with a given key. The rows of one key form a chain, in their order. */
interface JoinIndex extends AutoCloseable {
  int END = -1;

  /**
   * Writes each probe row that has a match to {@code probeRows}, in order, and its first match to
   * {@code buildRows}. Returns their number.
   */
  int lookUp(Vector[] keys, int rows, int[] probeRows, int[] buildRows, long[] scratch);

  /** For each build row the next of its chain or {@link #END}; null if no chain has two rows. */
  @Nullable Buffer links();

  @Override
  void close();
}
