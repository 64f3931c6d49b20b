package quern.execution.sort;

import quern.execution.memory.Buffer;

/** One instalment of the rows' normalised keys: as many bits as fit beside a row number. */
interface Round {
  /**
   * Replaces the key bits of the entries in a range, and keeps their row numbers.
   *
   * @param depth how often this round has already run on these rows
   */
  void load(Buffer entries, int from, int to, int depth);

  /** Whether rows that tie on {@code entry} need this round again, rather than the next. */
  boolean repeats(long entry);
}
