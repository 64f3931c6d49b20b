package quern.execution.eval;

import java.util.Arrays;
import java.util.List;
import quern.execution.ExecContext;
import quern.execution.expr.Expr;
import quern.execution.vector.Batch;
import quern.execution.vector.Vector;

/** Computes expressions for every row of a batch. It belongs to one task. */
public final class Projector implements AutoCloseable {
  private final Compiler compiler;
  private final int inputWidth;
  private final Evaluator[] shared;
  private final Evaluator[] outputs;

  private Projector(List<Expr> exprs, ExecContext context) {
    compiler = new Compiler(context);
    SharedSubexpressions plan =
        new SharedSubexpressions(
            exprs.stream().map(expr -> Constants.fold(expr, context)).toList());
    inputWidth = plan.inputWidth();
    shared = compiler.evaluators(plan.shared());
    outputs = compiler.evaluators(plan.outputs());
  }

  public static Projector compile(List<Expr> exprs, ExecContext context) {
    return new Projector(exprs, context);
  }

  /** One column for each expression. The input is borrowed. */
  public Batch project(Batch input) {
    int rows = input.rows();
    Vector[] columns = Arrays.copyOf(input.columns(), inputWidth + shared.length);
    for (int i = 0; i < shared.length; i++) {
      columns[inputWidth + i] = shared[i].evaluate(columns, null, rows);
    }
    Batch result = Evaluator.evaluateAll(outputs, columns, null, rows);
    for (int i = inputWidth; i < columns.length; i++) {
      columns[i].close();
    }
    return result;
  }

  @Override
  public void close() {
    compiler.close();
  }
}
