package quern.execution.aggregate.fold;

import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;
import quern.execution.vector.Vector;

/**
 * The count, the mean and the sums of powers of deviations from it. Updating them directly (after
 * Welford, and Pébay for the higher powers) avoids the cancellation in a sum of squares.
 */
final class Moments extends DoubleStates {
  static final int COUNT = 0;

  /** A group's first value. The mean is kept as its distance from this, which loses no digits. */
  static final int ORIGIN = 1;

  static final int MEAN = 2;
  static final int M2 = 3;
  static final int M3 = 4;
  static final int M4 = 5;

  private final double[] state;

  /** Keeps the powers up to {@code highest}, which is {@link #M2} or {@link #M4}. */
  Moments(int highest, Statistic statistic, Allocator allocator) {
    super(highest + 1, statistic, allocator);
    this.state = new double[highest + 1];
  }

  @Override
  public void add(int[] groups, Vector[] arguments, int rows) {
    Vector values = arguments[0];
    for (int row = 0; row < rows; row++) {
      if (!values.isNull(row)) {
        load(groups[row], state);
        update(values.getDouble(row));
        store(groups[row], state);
      }
    }
  }

  private void update(double value) {
    if (state[COUNT] == 0) {
      state[ORIGIN] = value;
    }
    double delta = (value - state[ORIGIN]) - state[MEAN];
    double step = delta / ++state[COUNT];
    state[MEAN] += step;
    state[M2] += delta * (delta - step);
    if (state.length > M3) {
      double delta2 = delta * delta;
      double step2 = step * step;
      state[M3] = state[M3] - 3 * step * state[M2] + delta * (delta2 - step2);
      state[M4] =
          state[M4]
              - 4 * step * state[M3]
              - 6 * step2 * state[M2]
              + delta * (delta * delta2 - step * step2);
    }
  }

  @Override
  void summarize(Vector[] arguments, int[] rows, int from, int to, double[] run) {
    Buffer values = arguments[0].data();
    double origin = values.getDouble(rows[from]);
    double mean = meanFrom(origin, values, rows, from, to);
    double squares = 0;
    double cubes = 0;
    double fourths = 0;
    for (int i = from; i < to; i++) {
      double deviation = (values.getDouble(rows[i]) - origin) - mean;
      double square = deviation * deviation;
      squares += square;
      cubes += square * deviation;
      fourths += square * square;
    }
    run[COUNT] = to - from;
    run[ORIGIN] = origin;
    run[MEAN] = mean;
    run[M2] = squares;
    if (run.length > M3) {
      run[M3] = cubes;
      run[M4] = fourths;
    }
  }

  @Override
  void combine(double[] into, double[] other) {
    double a = into[COUNT];
    double b = other[COUNT];
    double delta = (other[ORIGIN] - into[ORIGIN]) + (other[MEAN] - into[MEAN]);
    double step = delta / (a + b);
    double cross = delta * step * a * b;
    if (into.length > M3) {
      into[M4] +=
          other[M4]
              + cross * step * step * (a * a - a * b + b * b)
              + 6 * step * step * (a * a * other[M2] + b * b * into[M2])
              + 4 * step * (a * other[M3] - b * into[M3]);
      into[M3] += other[M3] + cross * step * (a - b) + 3 * step * (a * other[M2] - b * into[M2]);
    }
    into[M2] = into[M2] + other[M2] + cross;
    into[MEAN] += step * b;
    into[COUNT] = a + b;
  }
}
