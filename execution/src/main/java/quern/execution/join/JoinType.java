package quern.execution.join;

/** Which rows a join gives. */
public enum JoinType {
  INNER,
  LEFT,
  RIGHT,
  FULL,
  /** The left rows that have a match. */
  SEMI,
  /** The left rows that have none. */
  ANTI,
  /** Each left row, with a boolean for whether it has a match. */
  MARK;

  /** Whether the output pairs left rows with right rows. */
  public boolean pairsRows() {
    return this == INNER || this == LEFT || this == RIGHT || this == FULL;
  }

  /** Whether rows of this side show in the output without a match. */
  public boolean keepsUnmatched(Side side) {
    return this == FULL
        || (side == Side.LEFT ? this == LEFT || this == ANTI || this == MARK : this == RIGHT);
  }

  /** Whether this side's columns are NULL in some output rows for lack of a match. */
  public boolean fillsWithNulls(Side side) {
    return pairsRows() && keepsUnmatched(side.other());
  }
}
