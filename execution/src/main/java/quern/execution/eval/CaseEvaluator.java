package quern.execution.eval;

import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.execution.memory.Allocator;
import quern.execution.type.DataType;
import quern.execution.vector.Vector;

/**
 * CASE: each condition sees the rows that are left, and each result the rows that chose it.
 *
 * @param results one for each condition, and then the ELSE
 */
record CaseEvaluator(
    List<RowFilter> conditions, List<Evaluator> results, DataType type, Allocator allocator)
    implements Evaluator {
  @Override
  public Vector evaluate(Vector[] columns, int @Nullable [] rows, int count) {
    PendingRows pending = new PendingRows(rows, count);
    int[] chosen = new int[count + 1];
    try (Scatter out = new Scatter(type, count, allocator)) {
      for (int branch = 0; branch < results.size(); branch++) {
        int left = pending.count();
        int taken =
            branch < conditions.size() && left > 0
                ? conditions.get(branch).select(columns, pending.rows(), left, chosen)
                : left;
        if (taken == count) {
          return results.get(branch).evaluate(columns, rows, count);
        }
        if (taken > 0) {
          try (Vector values =
              results
                  .get(branch)
                  .evaluate(columns, taken == left ? pending.rows() : chosen, taken)) {
            out.put(values, taken == left ? pending.slots() : pending.take(chosen, taken));
          }
        }
        if (taken == left) {
          break;
        }
      }
      return out.build();
    }
  }
}
