package quern.rdd;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Adds up whole numbers. */
public final class LongAccumulator extends Accumulator<LongAccumulator.Total> {
  private static final long serialVersionUID = 1L;

  /** A partial total. */
  protected static final class Total implements Serializable {
    private static final long serialVersionUID = 1L;

    private long sum;
    private long count;

    private void add(long more, long values) {
      sum += more;
      count += values;
    }
  }

  LongAccumulator(@Nullable String name) {
    super(name);
  }

  public void add(long value) {
    update(total -> total.add(value, 1));
  }

  /** The sum. */
  public Long value() {
    return sum();
  }

  public long sum() {
    return read(total -> total.sum);
  }

  /** How many values were added. */
  public long count() {
    return read(total -> total.count);
  }

  public double avg() {
    return read(total -> (double) total.sum / total.count);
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
