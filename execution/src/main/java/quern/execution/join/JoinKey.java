package quern.execution.join;

import java.io.Serializable;

/** Two columns of one type that a join compares, each by its position in its own side. */
public record JoinKey(int left, int right, Nulls nulls) implements Serializable {
  /** What a NULL key does. */
  public enum Nulls {
    /** It matches nothing, as under {@code =}. */
    NEVER_MATCH,
    /** It matches NULL, as under {@code <=>}. */
    MATCH_NULL,
    /** It may match anything, as under IN: an anti join drops the row, and a mark is NULL. */
    UNKNOWN
  }

  public int column(Side side) {
    return side == Side.LEFT ? left : right;
  }
}
