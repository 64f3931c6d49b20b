package quern.execution.window;

import java.util.Arrays;
import quern.execution.aggregate.Parameters;
import quern.execution.expr.Literal;
import quern.execution.vector.Gather;
import quern.execution.vector.Vector;
import quern.execution.vector.VectorBuilder;

/** The functions that give another row's value. Skipping NULLs costs them nothing a row. */
final class Navigation {
  private static final int NONE = -1;

  private final CallInput input;

  /** For each row, how many candidates come before it. */
  private final int[] before;

  /** The row of each candidate: one that passes the filter and, if asked, is not NULL. */
  private final int[] candidates;

  private Navigation(CallInput input) {
    this.input = input;
    this.before =
        Frames.countBefore(
            input.eligible(Parameters.ignoresNulls(input.call.asAggregate()) ? 1 : 0));
    this.candidates = new int[input.rows];
    for (int row = 0; row < input.rows; row++) {
      candidates[before[row]] = row;
    }
  }

  /** {@code lead} where {@code direction} is 1, and {@code lag} where it is -1. */
  static Vector shift(CallInput input, Ranges partitions, int direction) {
    Navigation navigation = new Navigation(input);
    Vector offsets = input.arguments.length > 1 ? input.arguments[1] : null;
    int[] sources = new int[input.rows];
    for (int row = 0; row < sources.length; row++) {
      long offset = offsets == null ? 1 : offsets.getLong(row);
      long steps = direction * Math.max(-sources.length, Math.min(sources.length, offset));
      boolean unknown = offsets != null && offsets.isNull(row);
      sources[row] = unknown ? NONE : navigation.step(partitions, row, steps);
    }
    boolean hasDefault =
        input.arguments.length > 2
            && !(input.call.arguments().get(2) instanceof Literal literal && literal.isNull());
    return hasDefault ? navigation.valuesOrDefault(sources) : navigation.values(sources);
  }

  /** {@code nth_value}, or without a second argument the first value. */
  static Vector nth(CallInput input, Frames frames) {
    Navigation navigation = new Navigation(input);
    boolean first = !input.call.function().equals("nth_value");
    int[] sources = new int[input.rows];
    for (int row = 0; row < sources.length; row++) {
      sources[row] = navigation.find(frames, row, first ? 0 : input.arguments[1].getLong(row) - 1);
    }
    return navigation.values(sources);
  }

  static Vector last(CallInput input, Frames frames) {
    Navigation navigation = new Navigation(input);
    int[] before = navigation.before;
    int[] sources = new int[input.rows];
    Arrays.fill(sources, NONE);
    for (Ranges piece : frames.pieces) {
      for (int row = 0; row < sources.length; row++) {
        if (before[piece.end[row]] > before[piece.start[row]]) {
          sources[row] = navigation.candidates[before[piece.end[row]] - 1];
        }
      }
    }
    return navigation.values(sources);
  }

  private int step(Ranges partitions, int row, long steps) {
    if (steps == 0) {
      return row;
    }
    long index = steps < 0 ? before[row] + steps : before[row + 1] + steps - 1;
    boolean inside = index >= before[partitions.start[row]] && index < before[partitions.end[row]];
    return inside ? candidates[(int) index] : NONE;
  }

  private int find(Frames frames, int row, long index) {
    long left = index;
    for (int i = 0; i < frames.pieces.size(); i++) {
      Ranges piece = frames.pieces.get(i);
      int first = before[piece.start[row]];
      int count = before[piece.end[row]] - first;
      if (left < count) {
        return candidates[first + (int) left];
      }
      left -= count;
    }
    return NONE;
  }

  private Vector values(int[] sources) {
    return Gather.rowsOrNull(input.arguments[0], sources, input.rows, input.context.allocator());
  }

  private Vector valuesOrDefault(int[] sources) {
    VectorBuilder builder = input.newBuilder();
    for (int row = 0; row < sources.length; row++) {
      boolean found = sources[row] != NONE;
      builder.append(input.arguments[found ? 0 : 2], found ? sources[row] : row);
    }
    return builder.build();
  }
}
