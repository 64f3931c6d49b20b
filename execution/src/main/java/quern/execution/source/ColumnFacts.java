package quern.execution.source;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What metadata proves of one column in some rows, unlike the estimates of {@link
 * ColumnStatistics}. No limit is NaN or a floating-point zero.
 *
 * @param values how many are not NULL, or {@link ColumnStatistics#UNKNOWN}
 * @param lower null if unknown, or if there are no values
 * @param upper likewise
 */
public record ColumnFacts(long values, @Nullable Limit lower, @Nullable Limit upper) {
  public static final ColumnFacts UNKNOWN = new ColumnFacts(ColumnStatistics.UNKNOWN, null, null);
  public static final ColumnFacts NO_VALUES = new ColumnFacts(0, null, null);

  /**
   * A value that no row goes beyond.
   *
   * @param value the object that the column's type names
   * @param isReached whether some row is sure to have it
   */
  public record Limit(Object value, boolean isReached) {}

  /** The facts of these rows and the other's together. */
  public ColumnFacts union(ColumnFacts other) {
    if (values == 0 || other.values == 0) {
      return values == 0 ? other : this;
    }
    return new ColumnFacts(
        values < 0 || other.values < 0 ? ColumnStatistics.UNKNOWN : values + other.values,
        outer(lower, other.lower, -1),
        outer(upper, other.upper, 1));
  }

  private static @Nullable Limit outer(@Nullable Limit a, @Nullable Limit b, int direction) {
    if (a == null || b == null) {
      return null;
    }
    int order = Integer.signum(compare(a.value, b.value)) * direction;
    return order > 0 || (order == 0 && a.isReached) ? a : b;
  }

  @SuppressWarnings("unchecked") // Both are values of one type that has an order.
  private static int compare(Object a, Object b) {
    return a instanceof String text
        ? Arrays.compareUnsigned(
            text.getBytes(StandardCharsets.UTF_8), ((String) b).getBytes(StandardCharsets.UTF_8))
        : ((Comparable<Object>) a).compareTo(b);
  }
}
