package quern;

/** Where a {@link WindowSpec} begins. */
public final class Window {
  private Window() {}

  /** The bound of a frame that starts at its partition's first row. */
  public static long unboundedPreceding() {
    return Long.MIN_VALUE;
  }

  /** The bound of a frame that ends at its partition's last row. */
  public static long unboundedFollowing() {
    return Long.MAX_VALUE;
  }

  public static long currentRow() {
    return 0;
  }

  public static WindowSpec partitionBy(Column... keys) {
    return WindowSpec.ALL_ROWS.partitionBy(keys);
  }

  public static WindowSpec partitionBy(String key, String... keys) {
    return WindowSpec.ALL_ROWS.partitionBy(key, keys);
  }

  public static WindowSpec orderBy(Column... keys) {
    return WindowSpec.ALL_ROWS.orderBy(keys);
  }

  public static WindowSpec orderBy(String key, String... keys) {
    return WindowSpec.ALL_ROWS.orderBy(key, keys);
  }

  public static WindowSpec rowsBetween(long start, long end) {
    return WindowSpec.ALL_ROWS.rowsBetween(start, end);
  }

  public static WindowSpec rangeBetween(long start, long end) {
    return WindowSpec.ALL_ROWS.rangeBetween(start, end);
  }
}
