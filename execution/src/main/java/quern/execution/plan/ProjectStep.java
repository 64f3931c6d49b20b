package quern.execution.plan;

import java.util.List;
import quern.execution.ExecContext;
import quern.execution.expr.ColumnRef;
import quern.execution.expr.Expr;
import quern.execution.expr.ExprText;
import quern.execution.rowwise.ProjectOperator;
import quern.execution.vector.Batch;
import quern.rdd.CloseableIterator;
import quern.rdd.Variation;

/** Evaluates expressions for each row. */
public record ProjectStep(List<Expr> outputs) implements UnaryStep {
  @Override
  public String describe(Plan plan) {
    return "Project " + ExprText.list(outputs, plan.input(0).schema().names());
  }

  @Override
  public int source(int column, int inputWidth) {
    return outputs.get(column) instanceof ColumnRef ref ? ref.index() : COMPUTED;
  }

  @Override
  public Variation variation() {
    return Variations.of(outputs);
  }

  @Override
  public CloseableIterator<Batch> open(CloseableIterator<Batch> input, ExecContext context) {
    return new ProjectOperator(input, outputs, context);
  }
}
