package quern.execution.plan;

import java.util.List;
import quern.execution.ExecContext;
import quern.execution.expr.ColumnRef;
import quern.execution.expr.Expr;
import quern.execution.rowwise.ExpandOperator;
import quern.execution.vector.Batch;
import quern.rdd.CloseableIterator;
import quern.rdd.Variation;

/** Gives several projections of each row. */
public record ExpandStep(List<List<Expr>> projections) implements UnaryStep {
  @Override
  public String describe(Plan plan) {
    return "Expand into " + projections.size() + " projections";
  }

  @Override
  public int source(int column, int inputWidth) {
    Expr first = projections.get(0).get(column);
    return first instanceof ColumnRef ref
            && projections.stream().allMatch(p -> p.get(column).equals(first))
        ? ref.index()
        : COMPUTED;
  }

  @Override
  public boolean addsRows() {
    return true;
  }

  @Override
  public Variation variation() {
    return Variations.of(projections.stream().flatMap(List::stream).toList());
  }

  @Override
  public CloseableIterator<Batch> open(CloseableIterator<Batch> input, ExecContext context) {
    return new ExpandOperator(input, projections, context);
  }
}
