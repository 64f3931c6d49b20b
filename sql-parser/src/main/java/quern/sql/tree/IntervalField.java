package quern.sql.tree;

/** The fields of an interval type, from the largest to the smallest. */
public enum IntervalField {
  YEAR,
  MONTH,
  DAY,
  HOUR,
  MINUTE,
  SECOND;

  /** Whether an interval with this field counts months, and not microseconds. */
  public boolean countsMonths() {
    return this == YEAR || this == MONTH;
  }
}
