package quern.execution.aggregate;

import org.jspecify.annotations.Nullable;
import quern.execution.ExecContext;
import quern.execution.Operator;
import quern.execution.vector.Batch;
import quern.rdd.CloseableIterator;

/** Groups all of a partition's rows, or partial states, by hashing, and gives the results. */
public final class HashAggregateOperator extends Operator {
  private final CloseableIterator<Batch> input;
  private final Groups groups;
  private int emitted;

  public HashAggregateOperator(
      CloseableIterator<Batch> input, Aggregation aggregation, ExecContext context) {
    super(context);
    this.input = input;
    this.groups = new Groups(aggregation, context);
  }

  @Override
  protected @Nullable Batch produce() {
    while (emitted == 0 && input.hasNext()) {
      try (Batch batch = input.next()) {
        groups.add(batch);
      }
    }
    int count = Math.min(context.batchRows(), groups.size() - emitted);
    emitted += count;
    return count == 0 ? null : groups.read(emitted - count, count);
  }

  @Override
  protected void release() {
    groups.close();
    input.close();
  }
}
