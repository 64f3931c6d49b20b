package quern.execution.aggregate;

import quern.execution.vector.Vector;

/** An accumulator that is quicker when given one group's rows at once, as it can use registers. */
interface RunAccumulator extends Accumulator {
  /** Adds the rows {@code rows[from..to)} to one group. No argument has NULLs. */
  void addRun(int group, Vector[] arguments, int[] rows, int from, int to);
}
