package quern.execution.plan;

import quern.execution.ExecContext;
import quern.execution.rowwise.UnnestOperator;
import quern.execution.vector.Batch;
import quern.rdd.CloseableIterator;

/** Repeats each row for every struct in its last column, an array, whose fields take its place. */
public record UnnestStep(boolean outer) implements UnaryStep {
  @Override
  public String describe(Plan plan) {
    return outer ? "Unnest outer" : "Unnest";
  }

  @Override
  public int source(int column, int inputWidth) {
    return column < inputWidth - 1 ? column : COMPUTED;
  }

  @Override
  public boolean addsRows() {
    return true;
  }

  @Override
  public CloseableIterator<Batch> open(CloseableIterator<Batch> input, ExecContext context) {
    return new UnnestOperator(input, outer, context);
  }
}
