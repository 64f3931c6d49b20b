package quern.execution.plan;

import java.util.List;
import quern.execution.ExecContext;
import quern.execution.expr.Expr;
import quern.execution.rowwise.FilterOperator;
import quern.execution.vector.Batch;
import quern.rdd.CloseableIterator;
import quern.rdd.Variation;

/** Gives some columns of the rows for which a predicate is TRUE. */
public record FilterStep(Expr predicate, List<Integer> columns) implements UnaryStep {
  @Override
  public String describe(Plan plan) {
    return "Filter " + plan.input(0).names(predicate);
  }

  @Override
  public int source(int column, int inputWidth) {
    return columns.get(column);
  }

  @Override
  public Variation variation() {
    return Variations.of(List.of(predicate));
  }

  @Override
  public CloseableIterator<Batch> open(CloseableIterator<Batch> input, ExecContext context) {
    return new FilterOperator(input, predicate, columns, context);
  }
}
