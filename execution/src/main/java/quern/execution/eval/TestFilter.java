package quern.execution.eval;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import quern.execution.vector.Batch;
import quern.execution.vector.Vector;

/** Runs a test on columns where they lie, and on other operands once they are computed. */
final class TestFilter implements RowFilter {
  private final RowTest test;
  private final Evaluator[] operands;
  private final boolean onColumns;

  TestFilter(RowTest test, Evaluator... operands) {
    this.test = test;
    this.operands = operands;
    this.onColumns = Arrays.stream(operands).allMatch(ColumnEvaluator.class::isInstance);
  }

  @Override
  public int select(Vector[] columns, int @Nullable [] rows, int count, int[] out) {
    if (onColumns) {
      Vector[] vectors = new Vector[operands.length];
      for (int i = 0; i < vectors.length; i++) {
        vectors[i] = columns[((ColumnEvaluator) operands[i]).index()];
      }
      return test.test(vectors, rows, count, out);
    }
    try (Batch values = Evaluator.evaluateAll(operands, columns, rows, count)) {
      int[] passed = rows == out ? new int[count] : out;
      int kept = test.test(values.columns(), null, count, passed);
      for (int i = 0; rows != null && i < kept; i++) {
        out[i] = rows[passed[i]];
      }
      return kept;
    }
  }
}
