package quern.execution.sort;

import java.io.Serializable;
import java.util.List;
import java.util.function.IntUnaryOperator;
import quern.execution.vector.Batch;
import quern.execution.vector.Ordering;
import quern.execution.vector.Vector;

/** One column of an ordering. {@code nullsFirst} holds whichever the direction. */
public record SortKey(int column, boolean descending, boolean nullsFirst) implements Serializable {
  /** Ascending, with NULLs first, as in a bare {@code ORDER BY}. */
  public static SortKey ascending(int column) {
    return new SortKey(column, false, true);
  }

  /** This key over a batch that has column {@code i} at {@code mapping(i)}. */
  public SortKey remap(IntUnaryOperator mapping) {
    return new SortKey(mapping.applyAsInt(column), descending, nullsFirst);
  }

  /** Compares two rows by all of {@code keys}. */
  public static int compare(List<SortKey> keys, Batch a, int aRow, Batch b, int bRow) {
    int order = 0;
    for (int i = 0; order == 0 && i < keys.size(); i++) {
      SortKey key = keys.get(i);
      Vector left = a.column(key.column);
      Vector right = b.column(key.column);
      boolean reversed =
          (left.isNull(aRow) || right.isNull(bRow)) ? !key.nullsFirst : key.descending;
      order = Integer.signum(Ordering.compare(left, aRow, right, bRow)) * (reversed ? -1 : 1);
    }
    return order;
  }
}
