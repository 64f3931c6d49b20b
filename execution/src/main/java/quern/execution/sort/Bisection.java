package quern.execution.sort;

import java.util.function.IntPredicate;

/** Binary search over numbers. */
public final class Bisection {
  private Bisection() {}

  /** The first number of a range that passes {@code test}, as all later ones do; else its end. */
  public static int first(int from, int to, IntPredicate test) {
    int low = from;
    int high = to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (test.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
