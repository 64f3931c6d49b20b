package quern.execution.function.cast;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import quern.error.QuernException;
import quern.execution.function.CallSite;
import quern.execution.function.VectorKernel;
import quern.execution.memory.Buffer;
import quern.execution.type.Layout;
import quern.execution.vector.Gather;
import quern.execution.vector.Vector;

/**
 * Rebuilds arrays, maps or structs with one lambda applied to each child. The lambdas see only
 * values that belong to some row, since the others might fail.
 */
record ChildConversion(CallSite site) implements VectorKernel {
  @Override
  public Vector apply(Vector[] arguments, int rows) {
    Vector input = arguments[0];
    return input.layout() == Layout.LIST ? list(input, rows) : struct(input, rows);
  }

  private Vector list(Vector input, int rows) {
    IntStream.Builder elements = IntStream.builder();
    try (Buffer offsets = site.allocator().allocate(Integer.BYTES * (rows + 1L))) {
      int count = 0;
      offsets.setInt(0, 0);
      for (int row = 0; row < rows; row++) {
        for (int element = input.start(row);
            !input.isNull(row) && element < input.end(row);
            element++) {
          elements.add(element);
          count++;
        }
        offsets.setInt(row + 1L, count);
      }
      Vector converted = convert(input, 0, elements.build().toArray());
      return Vector.list(site.type(), rows, validity(input), offsets.retain(), converted);
    }
  }

  private Vector struct(Vector input, int rows) {
    int[] positions = new int[rows];
    Arrays.setAll(positions, row -> input.isNull(row) ? -1 : input.position(row));
    List<Vector> fields = new ArrayList<>();
    try {
      for (int field = 0; field < input.childCount(); field++) {
        fields.add(convert(input, field, positions));
      }
    } catch (QuernException e) {
      // Under TRY_CAST the query goes on.
      fields.forEach(Vector::close);
      throw e;
    }
    return Vector.struct(site.type(), rows, validity(input), fields.toArray(new Vector[0]));
  }

  private Vector convert(Vector input, int child, int[] positions) {
    try (Vector values =
        Gather.rowsOrNull(input.child(child), positions, positions.length, site.allocator())) {
      return site.lambdas().get(child).apply(positions, positions.length, values);
    }
  }

  private static @Nullable Buffer validity(Vector input) {
    Buffer validity = input.validity();
    return validity == null ? null : validity.retain();
  }
}
