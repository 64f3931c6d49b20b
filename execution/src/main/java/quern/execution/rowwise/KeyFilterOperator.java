package quern.execution.rowwise;

import quern.execution.ExecContext;
import quern.execution.source.KeyFilter;
import quern.execution.vector.Batch;
import quern.execution.vector.Gather;
import quern.rdd.CloseableIterator;

/** Drops every row that a join's filter rejects. */
public final class KeyFilterOperator extends BatchMapper {
  private final int column;
  private final KeyFilter filter;

  public KeyFilterOperator(
      CloseableIterator<Batch> input, int column, KeyFilter filter, ExecContext context) {
    super(input, context);
    this.column = column;
    this.filter = filter;
  }

  @Override
  protected Batch map(Batch batch) {
    int[] rows = new int[batch.rows()];
    int count = filter.select(batch.column(column), null, batch.rows(), rows);
    return count == batch.rows()
        ? batch.retain()
        : Gather.rows(batch, rows, count, context.allocator());
  }
}
