package quern.execution.aggregate.fold;

import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;
import quern.execution.vector.Vector;

/** What {@link Moments} keeps, for pairs (y, x) in which neither is NULL. */
final class Comoments extends DoubleStates {
  static final int COUNT = 0;
  static final int MEAN_Y = 1;
  static final int MEAN_X = 2;
  static final int YY = 3;
  static final int XX = 4;
  static final int XY = 5;
  static final int WIDTH = 6;

  private final double[] state = new double[WIDTH];

  Comoments(Statistic statistic, Allocator allocator) {
    super(WIDTH, statistic, allocator);
  }

  @Override
  public void add(int[] groups, Vector[] arguments, int rows) {
    for (int row = 0; row < rows; row++) {
      if (!arguments[0].isNull(row) && !arguments[1].isNull(row)) {
        load(groups[row], state);
        update(arguments[0].getDouble(row), arguments[1].getDouble(row));
        store(groups[row], state);
      }
    }
  }

  private void update(double y, double x) {
    double dy = y - state[MEAN_Y];
    double dx = x - state[MEAN_X];
    state[COUNT]++;
    state[MEAN_Y] += dy / state[COUNT];
    state[MEAN_X] += dx / state[COUNT];
    state[YY] += dy * (y - state[MEAN_Y]);
    state[XX] += dx * (x - state[MEAN_X]);
    state[XY] += dy * (x - state[MEAN_X]);
  }

  @Override
  void summarize(Vector[] arguments, int[] rows, int from, int to, double[] run) {
    Buffer ys = arguments[0].data();
    Buffer xs = arguments[1].data();
    double meanY = mean(ys, rows, from, to);
    double meanX = mean(xs, rows, from, to);
    double yy = 0;
    double xx = 0;
    double xy = 0;
    for (int i = from; i < to; i++) {
      double dy = ys.getDouble(rows[i]) - meanY;
      double dx = xs.getDouble(rows[i]) - meanX;
      yy += dy * dy;
      xx += dx * dx;
      xy += dx * dy;
    }
    run[COUNT] = to - from;
    run[MEAN_Y] = meanY;
    run[MEAN_X] = meanX;
    run[YY] = yy;
    run[XX] = xx;
    run[XY] = xy;
  }

  /** Exact where all the values are equal, so that they have no variance. */
  private static double mean(Buffer values, int[] rows, int from, int to) {
    double first = values.getDouble(rows[from]);
    double origin = Double.isFinite(first) ? first : 0;
    return origin + meanFrom(origin, values, rows, from, to);
  }

  @Override
  void combine(double[] into, double[] other) {
    double count = into[COUNT] + other[COUNT];
    double weight = into[COUNT] * other[COUNT] / count;
    double dy = other[MEAN_Y] - into[MEAN_Y];
    double dx = other[MEAN_X] - into[MEAN_X];
    into[YY] += other[YY] + dy * dy * weight;
    into[XX] += other[XX] + dx * dx * weight;
    into[XY] += other[XY] + dx * dy * weight;
    into[MEAN_Y] += dy / count * other[COUNT];
    into[MEAN_X] += dx / count * other[COUNT];
    into[COUNT] = count;
  }
}
