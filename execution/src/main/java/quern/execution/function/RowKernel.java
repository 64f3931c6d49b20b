package quern.execution.function;

import quern.execution.vector.Vector;
import quern.execution.vector.VectorBuilder;

/** Computes one row at a time. It belongs to one task, and so may keep state between rows. */
@FunctionalInterface
public non-sealed interface RowKernel extends Kernel {
  /**
   * Appends exactly one value, which may be NULL. No argument is NULL at {@code row}, unless the
   * function {@link FunctionDefinition#seesNulls}.
   */
  void apply(Vector[] arguments, int row, VectorBuilder out);
}
