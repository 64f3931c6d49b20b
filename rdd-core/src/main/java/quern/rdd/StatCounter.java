package quern.rdd;

import java.io.Serializable;
import java.util.Locale;

/** The count, mean, variance and range of some numbers, kept so that rounding errors stay small. */
public final class StatCounter implements Serializable {
  private static final long serialVersionUID = 1L;

  private long count;
  private double sum;
  private double mean;
  private double squaredDeviations;
  private double min = Double.POSITIVE_INFINITY;
  private double max = Double.NEGATIVE_INFINITY;

  /** Adds a number, and returns this counter. */
  public StatCounter merge(double value) {
    return add(1, value, value, 0, value, value);
  }

  /** Adds the numbers of {@code other}, and returns this counter. */
  public StatCounter merge(StatCounter other) {
    return other.count == 0
        ? this
        : add(other.count, other.sum, other.mean, other.squaredDeviations, other.min, other.max);
  }

  public long count() {
    return count;
  }

  public double sum() {
    return sum;
  }

  /** 0 if there is no number. */
  public double mean() {
    return mean;
  }

  public double min() {
    return min;
  }

  public double max() {
    return max;
  }

  /** Of the population; NaN if there is no number. */
  public double variance() {
    return squaredDeviations / count;
  }

  public double stdev() {
    return Math.sqrt(variance());
  }

  /** Divides by one less than the count; NaN for fewer than two numbers. */
  public double sampleVariance() {
    return count < 2 ? Double.NaN : squaredDeviations / (count - 1);
  }

  public double sampleStdev() {
    return Math.sqrt(sampleVariance());
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "(count: %d, mean: %f, stdev: %f, max: %f, min: %f)",
        count,
        mean,
        stdev(),
        max,
        min);
  }

  private StatCounter add(
      long more,
      double theirSum,
      double theirMean,
      double theirDeviations,
      double least,
      double most) {
    double gap = theirMean - mean;
    double share = (double) more / (count + more);
    squaredDeviations += theirDeviations + gap * share * count * gap;
    mean += gap * share;
    count += more;
    sum += theirSum;
    min = Math.min(min, least);
    max = Math.max(max, most);
    return this;
  }
}
