package quern.execution.window;

import quern.execution.vector.Vector;
import quern.execution.vector.VectorBuilder;

/** The rows whose values {@link Navigation} may give: those that pass its filter and NULL test. */
interface Candidates {
  /** The place of no row. */
  int NONE = -1;

  /** How many come before a place. */
  int before(int place);

  /** The place of the candidate that has {@code index} others before it. */
  int place(int index);

  /** Appends the value of the row at a place. */
  void append(int place, VectorBuilder out);

  /** The values at these places, with NULL for {@link #NONE}. */
  Vector values(int[] places);
}
