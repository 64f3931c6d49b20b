package quern.execution.metrics;

import java.io.Serializable;
import java.util.Locale;

/**
 * The work of one operator, over all of its tasks.
 *
 * @param rows the rows that it gave
 * @param nanos the time that tasks spent in it, without that in its inputs
 * @param peakBytes the most that it held at once in one task, with its output that others kept
 * @param spilledBytes what it wrote to disk
 */
public record OperatorMetrics(long tasks, long rows, long nanos, long peakBytes, long spilledBytes)
    implements Serializable {
  public static final OperatorMetrics NONE = new OperatorMetrics(0, 0, 0, 0, 0);

  public OperatorMetrics plus(OperatorMetrics other) {
    return new OperatorMetrics(
        tasks + other.tasks,
        rows + other.rows,
        nanos + other.nanos,
        Math.max(peakBytes, other.peakBytes),
        spilledBytes + other.spilledBytes);
  }

  /** As {@code EXPLAIN ANALYZE} shows it. */
  @Override
  public String toString() {
    return String.format(
            Locale.ROOT, "%d rows, %.1f ms, peak %s", rows, nanos / 1e6, size(peakBytes))
        + (spilledBytes == 0 ? "" : ", spilled " + size(spilledBytes));
  }

  private static String size(long bytes) {
    int unit = (63 - Long.numberOfLeadingZeros(bytes | 1)) / 10;
    return unit == 0
        ? bytes + " B"
        : String.format(
            Locale.ROOT,
            "%.1f %cB",
            (double) bytes / (1L << (10 * unit)),
            "KMGTPE".charAt(unit - 1));
  }
}
