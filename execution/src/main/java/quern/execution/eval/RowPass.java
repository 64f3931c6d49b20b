package quern.execution.eval;

import org.jspecify.annotations.Nullable;
import quern.execution.function.RowKernel;
import quern.execution.memory.Buffer;
import quern.execution.vector.Vector;
import quern.execution.vector.VectorBuilder;

/** The loop that calls a row kernel for a batch. {@link RowLoop} makes copies of this class. */
final class RowPass implements RowLoop.Pass {
  @Override
  public void run(
      RowKernel kernel, Vector[] arguments, int rows, @Nullable Buffer valid, VectorBuilder out) {
    for (int row = 0; row < rows; row++) {
      if (valid == null || valid.getBit(row)) {
        kernel.apply(arguments, row, out);
      } else {
        out.appendNull();
      }
    }
  }
}
