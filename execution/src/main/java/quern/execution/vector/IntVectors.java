package quern.execution.vector;

import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;
import quern.execution.type.Primitive;

/** Copies arrays of ints, such as group numbers and offsets, off the heap. */
public final class IntVectors {
  private IntVectors() {}

  /** An INT vector without NULLs. */
  public static Vector of(int[] values, Allocator allocator) {
    return Vector.fixed(Primitive.INT, values.length, null, buffer(values, allocator));
  }

  public static Buffer buffer(int[] values, Allocator allocator) {
    Buffer data = allocator.allocate(4L * values.length);
    for (int row = 0; row < values.length; row++) {
      data.setInt(row, values[row]);
    }
    return data;
  }
}
