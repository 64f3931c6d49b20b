package quern.execution.plan;

import quern.execution.ExecContext;
import quern.execution.aggregate.RowAggregateOperator;
import quern.execution.vector.Batch;
import quern.rdd.CloseableIterator;

/** A whole aggregation whose keys are unique, and so needs neither a shuffle nor a table. */
public record RowAggregateStep(AggregateStep whole) implements UnaryStep {
  @Override
  public String describe(Plan plan) {
    return whole.describe(plan) + "; a row a group";
  }

  @Override
  public int source(int column, int inputWidth) {
    return whole.source(column, inputWidth);
  }

  @Override
  public CloseableIterator<Batch> open(CloseableIterator<Batch> input, ExecContext context) {
    return new RowAggregateOperator(input, whole.aggregation(), context);
  }
}
