package quern.execution.eval;

import quern.execution.function.RowKernel;
import quern.execution.function.VectorKernel;
import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;
import quern.execution.type.DataType;
import quern.execution.vector.Vector;
import quern.execution.vector.VectorBuilder;

/** Runs a row kernel on every row, or on those where no argument is NULL. */
record RowLoop(RowKernel kernel, DataType type, boolean skipsNulls, Allocator allocator)
    implements VectorKernel {
  @Override
  public Vector apply(Vector[] arguments, int rows) {
    try (VectorBuilder out = new VectorBuilder(type, rows, allocator);
        Buffer valid = skipsNulls ? VectorKernel.validInAll(arguments, rows, allocator) : null) {
      for (int row = 0; row < rows; row++) {
        if (valid == null || valid.getBit(row)) {
          kernel.apply(arguments, row, out);
        } else {
          out.appendNull();
        }
      }
      assert out.length() == rows : "A row kernel must append one value a row";
      return out.build();
    }
  }
}
