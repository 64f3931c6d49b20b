package quern.execution.aggregate;

import quern.execution.memory.Allocator;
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
