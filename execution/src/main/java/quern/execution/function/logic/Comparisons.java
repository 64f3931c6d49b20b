package quern.execution.function.logic;

import static quern.execution.type.Primitive.BOOLEAN;

import quern.execution.function.CallSite;
import quern.execution.function.Formula;
import quern.execution.function.Kernel;
import quern.execution.function.RowKernel;
import quern.execution.function.VectorKernel;
import quern.execution.function.number.Wide;
import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;
import quern.execution.type.Layout;
import quern.execution.vector.Bytes;
import quern.execution.vector.Ordering;
import quern.execution.vector.Vector;

/** The six comparisons, each as "equal" or "less", perhaps swapped and perhaps negated. */
public final class Comparisons {
  private Comparisons() {}

  static Kernel kernel(CallSite site) {
    String operator = site.arguments().function();
    boolean ordered = !operator.equals("=") && !operator.equals("<>");
    int first = operator.equals(">") || operator.equals("<=") ? 1 : 0;
    boolean negated = operator.length() == 2;
    Layout layout = site.type(0).layout();
    if (layout.isFixedWidth()) {
      Formula test =
          Formula.call(
              layout == Layout.INT128 ? Wide.class : Comparisons.class,
              ordered ? "less" : "equal",
              site.operand(first),
              site.operand(1 - first));
      return negated ? Formula.call(Comparisons.class, "not", test) : test;
    }
    if (layout == Layout.BYTES && !ordered) {
      return (VectorKernel)
          (arguments, rows) -> equalBytes(arguments, rows, negated, site.allocator());
    }
    return (RowKernel)
        (arguments, row, out) -> {
          int order = Ordering.compare(arguments[first], row, arguments[1 - first], row);
          out.appendBoolean((ordered ? order < 0 : order == 0) != negated);
        };
  }

  public static boolean not(boolean a) {
    return !a;
  }

  public static boolean equal(long a, long b) {
    return a == b;
  }

  public static boolean equal(double a, double b) {
    return a == b || (Double.isNaN(a) && Double.isNaN(b));
  }

  public static boolean equal(boolean a, boolean b) {
    return a == b;
  }

  public static boolean less(long a, long b) {
    return a < b;
  }

  public static boolean less(double a, double b) {
    return !Double.isNaN(a) && !(a >= b);
  }

  public static boolean less(boolean a, boolean b) {
    return !a && b;
  }

  private static Vector equalBytes(
      Vector[] arguments, int rows, boolean negated, Allocator allocator) {
    Vector a = arguments[0];
    Vector b = arguments[1];
    Buffer truths = allocator.allocate(rows);
    for (int row = 0; row < rows; row++) {
      int aStart = a.start(row);
      int bStart = b.start(row);
      int length = a.end(row) - aStart;
      boolean equal =
          length == b.end(row) - bStart && Bytes.equal(a.data(), aStart, b.data(), bStart, length);
      truths.setByte(row, (byte) (equal != negated ? 1 : 0));
    }
    return Vector.fixed(BOOLEAN, rows, VectorKernel.validInAll(arguments, rows, allocator), truths);
  }
}
