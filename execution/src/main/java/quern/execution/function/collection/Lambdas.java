package quern.execution.function.collection;

import quern.execution.function.CallSite;
import quern.execution.vector.Gather;
import quern.execution.vector.Vector;
import quern.execution.vector.VectorBuilder;

/** Calls the lambdas of a higher-order function. */
final class Lambdas {
  private Lambdas() {}

  /**
   * The value of argument {@code index} for {@code count} sets of parameters. A plain value may
   * stand in a lambda's place, and ignores them.
   *
   * @param rows for each set, the row that it belongs to
   */
  static Vector apply(
      CallSite site, Vector[] arguments, int index, int[] rows, int count, Vector... parameters) {
    if (count == 0) {
      return new VectorBuilder(site.type(index), 0, site.allocator()).build();
    }
    return index < arguments.length
        ? Gather.rows(arguments[index], rows, count, site.allocator())
        : site.lambdas().get(index - arguments.length).apply(rows, count, parameters);
  }
}
