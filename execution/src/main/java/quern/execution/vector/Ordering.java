package quern.execution.vector;

/**
 * SQL's order on single values of one type: NULL first and equal to itself, NaN last and equal to
 * itself, -0.0 equal to 0.0, lists and structs by their items in turn.
 */
public final class Ordering {
  private Ordering() {}

  public static int compare(Vector a, int aRow, Vector b, int bRow) {
    if (a.isNull(aRow) || b.isNull(bRow)) {
      return Boolean.compare(b.isNull(bRow), a.isNull(aRow));
    }
    return switch (a.layout()) {
      case INT8, INT16, INT32, INT64 -> Long.compare(a.getLong(aRow), b.getLong(bRow));
      case INT128 ->
          a.getHigh(aRow) != b.getHigh(bRow)
              ? Long.compare(a.getHigh(aRow), b.getHigh(bRow))
              : Long.compareUnsigned(a.getLow(aRow), b.getLow(bRow));
      case FLOAT32, FLOAT64 -> compare(a.getDouble(aRow), b.getDouble(bRow));
      case BYTES ->
          Bytes.compare(
              a.data(),
              a.start(aRow),
              a.end(aRow) - a.start(aRow),
              b.data(),
              b.start(bRow),
              b.end(bRow) - b.start(bRow));
      case LIST -> compareLists(a, aRow, b, bRow);
      case STRUCT -> compareStructs(a, a.position(aRow), b, b.position(bRow));
    };
  }

  public static int compare(double a, double b) {
    return a == b ? 0 : Double.compare(a, b);
  }

  private static int compareLists(Vector a, int aRow, Vector b, int bRow) {
    int aLength = a.end(aRow) - a.start(aRow);
    int bLength = b.end(bRow) - b.start(bRow);
    for (int i = 0; i < Math.min(aLength, bLength); i++) {
      int order = compare(a.child(0), a.start(aRow) + i, b.child(0), b.start(bRow) + i);
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(aLength, bLength);
  }

  private static int compareStructs(Vector a, int aPosition, Vector b, int bPosition) {
    for (int i = 0; i < a.childCount(); i++) {
      int order = compare(a.child(i), aPosition, b.child(i), bPosition);
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }
}
