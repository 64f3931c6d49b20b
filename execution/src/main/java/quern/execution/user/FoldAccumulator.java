package quern.execution.user;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.execution.aggregate.Accumulator;
import quern.execution.memory.Allocator;
import quern.execution.type.DataType;
import quern.execution.vector.Vector;
import quern.execution.vector.VectorBuilder;
import quern.execution.vector.Vectors;

/** Keeps a Java aggregate's buffers on the heap. A group without rows has none, and gives NULL. */
final class FoldAccumulator<B> implements Accumulator {
  /** A buffer may itself be null. */
  private record Held<B>(B buffer) {}

  private final UserFunction.Fold<B> fold;
  private final DataType stateType;
  private final DataType resultType;
  private final Allocator allocator;
  private final List<@Nullable Held<B>> buffers = new ArrayList<>();

  FoldAccumulator(
      UserFunction.Fold<B> fold, DataType stateType, DataType resultType, Allocator allocator) {
    this.fold = fold;
    this.stateType = stateType;
    this.resultType = resultType;
    this.allocator = allocator;
  }

  @Override
  public void grow(int groups) {
    buffers.addAll(Collections.nCopies(Math.max(0, groups - buffers.size()), null));
  }

  @Override
  public void add(int[] groups, Vector[] arguments, int rows) {
    for (int row = 0; row < rows; row++) {
      Held<B> held = buffers.get(groups[row]);
      B buffer =
          fold.reduce(
              held == null ? fold.zero() : held.buffer(),
              Rows.values(arguments, arguments.length - 1, row));
      buffers.set(groups[row], new Held<>(buffer));
    }
  }

  @Override
  public void merge(int[] groups, Vector[] state, int rows) {
    for (int row = 0; row < rows; row++) {
      if (Vectors.get(state[0], row) instanceof List<?> fields) {
        B other = fold.fromState(fields.get(0));
        Held<B> held = buffers.get(groups[row]);
        buffers.set(
            groups[row], new Held<>(held == null ? other : fold.merge(held.buffer(), other)));
      }
    }
  }

  @Override
  public Vector[] state(int firstGroup, int count) {
    return new Vector[] {
      column(
          stateType, firstGroup, count, buffer -> Collections.singletonList(fold.toState(buffer)))
    };
  }

  @Override
  public Vector result(int firstGroup, int count) {
    // A window reads a result and then adds more rows, and finish may have changed its buffer.
    return column(
        resultType, firstGroup, count, buffer -> fold.finish(fold.fromState(fold.toState(buffer))));
  }

  @Override
  public void close() {
    buffers.clear();
  }

  private Vector column(
      DataType type,
      int firstGroup,
      int count,
      java.util.function.Function<B, @Nullable Object> value) {
    VectorBuilder out = new VectorBuilder(type, count, allocator);
    for (Held<B> held : buffers.subList(firstGroup, firstGroup + count)) {
      Vectors.append(out, held == null ? null : value.apply(held.buffer()));
    }
    return out.build();
  }
}
