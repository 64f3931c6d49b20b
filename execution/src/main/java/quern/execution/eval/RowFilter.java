package quern.execution.eval;

import org.jspecify.annotations.Nullable;
import quern.execution.vector.Vector;

/** Narrows a selection, on the terms of {@link Selector#select}. */
interface RowFilter {
  int select(Vector[] columns, int @Nullable [] rows, int count, int[] out);
}
