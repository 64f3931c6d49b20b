package quern.execution.plan;

import quern.execution.ExecContext;
import quern.execution.rowwise.KeyFilterOperator;
import quern.execution.vector.Batch;
import quern.rdd.CloseableIterator;

/** Applies a runtime filter to every row, which a scan need not do. */
public record KeyFilterStep(RuntimeFilter filter) implements UnaryStep {
  @Override
  public String describe(Plan plan) {
    return "RuntimeFilter " + filter.describe(plan.schema());
  }

  @Override
  public CloseableIterator<Batch> open(CloseableIterator<Batch> input, ExecContext context) {
    return new KeyFilterOperator(input, filter.column(), filter.filter(), context);
  }
}
