package quern.execution.eval;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import quern.error.QuernException;
import quern.execution.vector.Batch;
import quern.execution.vector.Vector;

/** Gives the values of an expression. It leaves nothing allocated when it throws. */
interface Evaluator {
  /**
   * One value for each selected row, with no gaps.
   *
   * @param rows the first {@code count} are selected; null selects the rows from 0
   */
  Vector evaluate(Vector[] columns, int @Nullable [] rows, int count);

  static Batch evaluateAll(
      Evaluator[] evaluators, Vector[] columns, int @Nullable [] rows, int count) {
    Vector[] values = new Vector[evaluators.length];
    int done = 0;
    try {
      for (; done < values.length; done++) {
        values[done] = evaluators[done].evaluate(columns, rows, count);
      }
    } catch (QuernException e) {
      Vector.closeAll(Arrays.copyOf(values, done));
      throw e;
    }
    return new Batch(count, values);
  }
}
