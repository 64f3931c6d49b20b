package quern.rdd;

/** What computing a partition again gives. Each level promises less than the one before. */
public enum Determinism {
  /** The same elements in the same order. */
  DETERMINATE,

  /** The same elements, in any order. */
  UNORDERED,

  /** Any elements, so what was read from one computation cannot be mixed with another. */
  INDETERMINATE;

  /** The level that promises less. */
  public Determinism and(Determinism other) {
    return compareTo(other) >= 0 ? this : other;
  }
}
