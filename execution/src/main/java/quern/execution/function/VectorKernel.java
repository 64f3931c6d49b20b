package quern.execution.function;

import org.jspecify.annotations.Nullable;
import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;
import quern.execution.vector.Bitmaps;
import quern.execution.vector.Vector;

/** Computes many rows at once. It belongs to one task, and so may keep state between calls. */
@FunctionalInterface
public non-sealed interface VectorKernel extends Kernel {
  /**
   * The result for borrowed arguments, lambdas left out, of {@code rows} rows each. The kernel sees
   * to NULLs itself, as with {@link #validInAll}.
   */
  Vector apply(Vector[] arguments, int rows);

  /**
   * How many of the first arguments it needs as vectors, where it has taken the rest as constants.
   */
  default int arity() {
    return Integer.MAX_VALUE;
  }

  /** Frees what it kept between calls. */
  default void close() {}

  /** The validity of a result that is NULL where any argument is. */
  static @Nullable Buffer validInAll(Vector[] arguments, int rows, Allocator allocator) {
    Buffer valid = null;
    for (Vector argument : arguments) {
      if (argument.mayHaveNulls()) {
        try (Buffer before = valid) {
          valid = Bitmaps.and(before, argument.validity(), rows, allocator);
        }
      }
    }
    return valid;
  }
}
