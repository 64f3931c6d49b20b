package quern.execution.sort;

import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.execution.ExecContext;
import quern.execution.Operator;
import quern.execution.vector.Batch;
import quern.rdd.CloseableIterator;

/** Emits all of its input in order. Rows with equal keys keep the order in which they came. */
public final class SortOperator extends Operator {
  private final CloseableIterator<Batch> input;
  private final List<SortKey> keys;
  private @Nullable SortedRows sorted;
  private int emitted;

  public SortOperator(CloseableIterator<Batch> input, List<SortKey> keys, ExecContext context) {
    super(context);
    this.input = input;
    this.keys = keys;
  }

  @Override
  protected @Nullable Batch produce() {
    if (sorted == null) {
      if (!input.hasNext()) {
        return null;
      }
      sorted = new SortedRows(input.toList(), keys, context);
    }
    int count = Math.min(context.batchRows(), sorted.size() - emitted);
    emitted += count;
    return count == 0 ? null : sorted.range(emitted - count, count);
  }

  @Override
  protected void release() {
    input.close();
    if (sorted != null) {
      sorted.close();
    }
  }
}
