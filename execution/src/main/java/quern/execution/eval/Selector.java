package quern.execution.eval;

import org.jspecify.annotations.Nullable;
import quern.execution.ExecContext;
import quern.execution.expr.Expr;
import quern.execution.vector.Batch;

/** Finds the rows of a batch for which a predicate is TRUE. It belongs to one task. */
public final class Selector implements AutoCloseable {
  private final Compiler compiler;
  private final RowFilter filter;

  private Selector(Expr predicate, ExecContext context) {
    compiler = new Compiler(context);
    filter = compiler.filter(Constants.fold(predicate, context), true);
  }

  public static Selector compile(Expr predicate, ExecContext context) {
    return new Selector(predicate, context);
  }

  /**
   * Writes the rows that pass to {@code out}, in order, and returns their number.
   *
   * @param input borrowed; only the columns that the predicate names are read
   * @param rows the {@code count} rows to test; null means those from 0
   * @param out has room for {@code count} rows, and may be {@code rows}
   */
  public int select(Batch input, int @Nullable [] rows, int count, int[] out) {
    return count == 0 ? 0 : filter.select(input.columns(), rows, count, out);
  }

  @Override
  public void close() {
    compiler.close();
  }
}
