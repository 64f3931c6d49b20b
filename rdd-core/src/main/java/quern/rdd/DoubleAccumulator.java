package quern.rdd;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Adds up floating-point numbers. */
public final class DoubleAccumulator extends Accumulator<DoubleAccumulator.Total> {
  private static final long serialVersionUID = 1L;

  /** A partial total. */
  protected static final class Total implements Serializable {
    private static final long serialVersionUID = 1L;

    private double sum;
    private long count;

    private void add(double more, long values) {
      sum += more;
      count += values;
    }
  }

  DoubleAccumulator(@Nullable String name) {
    super(name);
  }

  public void add(double value) {
    update(total -> total.add(value, 1));
  }

  /** The sum. */
  public Double value() {
    return sum();
  }

  public double sum() {
    return read(total -> total.sum);
  }

  /** How many values were added. */
  public long count() {
    return read(total -> total.count);
  }

  public double avg() {
    return read(total -> total.sum / total.count);
  }

  @Override
  protected Total zero() {
    return new Total();
  }

  @Override
  protected void merge(Total into, Total part) {
    into.add(part.sum, part.count);
  }
}
