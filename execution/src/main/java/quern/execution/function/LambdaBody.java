package quern.execution.function;

import quern.execution.vector.Vector;

/** A compiled lambda, for use during {@link VectorKernel#apply}. */
public interface LambdaBody {
  /**
   * Its value for {@code count} sets of parameters, which are borrowed. Those beyond what the
   * lambda declares are ignored.
   *
   * @param rows for each set, the row of the kernel's arguments whose columns the body sees
   */
  Vector apply(int[] rows, int count, Vector... parameters);

  int parameterCount();
}
