package quern.execution.aggregate.fold;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import quern.execution.aggregate.RunAccumulator;
import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;
import quern.execution.type.Primitive;
import quern.execution.vector.Vector;
import quern.execution.vector.VectorBuilder;
import quern.execution.vector.Vectors;

/** The base of statistics that keep a few doubles a group, the first of which counts its rows. */
abstract class DoubleStates extends WordStates implements RunAccumulator {
  private final int width;
  private final Statistic statistic;
  private final double[] own;
  private final double[] other;

  /** A result in terms of a group's state, which has at least one row. Null stands for NULL. */
  @FunctionalInterface
  interface Statistic {
    @Nullable Double of(double[] state);
  }

  DoubleStates(int width, Statistic statistic, Allocator allocator) {
    super(width, allocator);
    this.width = width;
    this.statistic = statistic;
    this.own = new double[width];
    this.other = new double[width];
  }

  /** Combines two states that both have rows into the first. */
  abstract void combine(double[] into, double[] other);

  /** Writes the state of the rows {@code rows[from..to)}, by their deviations from their mean. */
  abstract void summarize(Vector[] arguments, int[] rows, int from, int to, double[] state);

  /** The mean of some rows' distances from {@code origin}. */
  static double meanFrom(double origin, Buffer values, int[] rows, int from, int to) {
    double sum = 0;
    for (int i = from; i < to; i++) {
      sum += values.getDouble(rows[i]) - origin;
    }
    return sum / (to - from);
  }

  // A row by itself costs a division.
  @Override
  public final int saving() {
    return 3;
  }

  @Override
  public final void addRun(int group, Vector[] arguments, int[] rows, int from, int to) {
    summarize(arguments, rows, from, to, other);
    absorbOther(group);
  }

  @Override
  public final void merge(int[] groups, Vector[] state, int rows) {
    for (int row = 0; row < rows; row++) {
      for (int i = 0; i < width; i++) {
        other[i] = state[i].getDouble(row);
      }
      absorbOther(groups[row]);
    }
  }

  private void absorbOther(int group) {
    load(group, own);
    if (own[0] == 0) {
      store(group, other);
    } else if (other[0] != 0) {
      combine(own, other);
      store(group, own);
    }
  }

  @Override
  public final Vector[] state(int firstGroup, int count) {
    Vector[] state = new Vector[width];
    Arrays.setAll(state, i -> word(i, Primitive.DOUBLE, firstGroup, count));
    return state;
  }

  @Override
  public final Vector result(int firstGroup, int count) {
    VectorBuilder out = new VectorBuilder(Primitive.DOUBLE, count, allocator);
    double[] state = new double[width];
    for (int group = firstGroup; group < firstGroup + count; group++) {
      load(group, state);
      Vectors.append(out, state[0] == 0 ? null : statistic.of(state));
    }
    return out.build();
  }

  final void load(int group, double[] state) {
    for (int i = 0; i < width; i++) {
      state[i] = states.getDouble((long) group * width + i);
    }
  }

  final void store(int group, double[] state) {
    for (int i = 0; i < width; i++) {
      states.setDouble((long) group * width + i, state[i]);
    }
  }
}
