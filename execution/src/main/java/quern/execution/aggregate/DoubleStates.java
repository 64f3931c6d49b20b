package quern.execution.aggregate;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import quern.execution.memory.Allocator;
import quern.execution.type.Primitive;
import quern.execution.vector.Vector;
import quern.execution.vector.VectorBuilder;
import quern.execution.vector.Vectors;

/** The base of statistics that keep a few doubles a group, the first of which counts its rows. */
abstract class DoubleStates extends WordStates {
  private final int width;
  private final Statistic statistic;

  /** A result in terms of a group's state, which has at least one row. Null stands for NULL. */
  @FunctionalInterface
  interface Statistic {
    @Nullable Double of(double[] state);
  }

  DoubleStates(int width, Statistic statistic, Allocator allocator) {
    super(width, allocator);
    this.width = width;
    this.statistic = statistic;
  }

  /** Combines two states that both have rows into the first. */
  abstract void combine(double[] into, double[] other);

  @Override
  public final void merge(int[] groups, Vector[] state, int rows) {
    double[] own = new double[width];
    double[] other = new double[width];
    for (int row = 0; row < rows; row++) {
      for (int i = 0; i < width; i++) {
        other[i] = state[i].getDouble(row);
      }
      load(groups[row], own);
      if (own[0] == 0) {
        store(groups[row], other);
      } else if (other[0] != 0) {
        combine(own, other);
        store(groups[row], own);
      }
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
