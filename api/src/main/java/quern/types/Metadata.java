package quern.types;

/** Stands where Spark's constructors take a column's metadata. Quern keeps none. */
public enum Metadata {
  EMPTY;

  public static Metadata empty() {
    return EMPTY;
  }
}
