package quern.execution.eval;

import org.jspecify.annotations.Nullable;
import quern.execution.memory.Buffer;
import quern.execution.type.Layout;
import quern.execution.vector.Vector;

/**
 * Compares two vectors of 32- or 64-bit integers.
 *
 * @param ordered whether the test is {@code first < second}, and not {@code first <> second}
 * @param holds whether the rows that pass the test are selected, or those that fail it
 */
record PairTest(boolean ordered, boolean holds) implements RowTest {
  @Override
  public int test(Vector[] operands, int @Nullable [] rows, int count, int[] out) {
    Buffer a = operands[0].data();
    Buffer b = operands[1].data();
    int kept =
        operands[0].layout() == Layout.INT32
            ? ints(a, b, rows, count, out)
            : longs(a, b, rows, count, out);
    return Selections.dropNulls(operands[1], out, Selections.dropNulls(operands[0], out, kept));
  }

  private int ints(Buffer a, Buffer b, int @Nullable [] rows, int count, int[] out) {
    int flip = holds ? 0 : 1;
    long orGreater = ordered ? 0 : -1;
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows == null ? i : rows[i];
      long difference = (long) a.getInt(row) - b.getInt(row);
      out[kept] = row;
      kept += (int) ((difference | (-difference & orGreater)) >>> 63) ^ flip;
    }
    return kept;
  }

  private int longs(Buffer a, Buffer b, int @Nullable [] rows, int count, int[] out) {
    int flip = holds ? 0 : 1;
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows == null ? i : rows[i];
      long x = a.getLong(row);
      long y = b.getLong(row);
      out[kept] = row;
      kept += (ordered ? less(x, y) : Selections.differs(x, y)) ^ flip;
    }
    return kept;
  }

  /** The sign of the difference, corrected for overflow. */
  private static int less(long x, long y) {
    long difference = x - y;
    return (int) ((difference ^ ((x ^ y) & (difference ^ x))) >>> 63);
  }
}
