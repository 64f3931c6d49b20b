package quern.execution.runner.adaptive;

import java.io.Serializable;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import quern.execution.ExecContext;
import quern.execution.QuerySettings;
import quern.execution.plan.Plan;
import quern.execution.vector.Batch;
import quern.rdd.CloseableIterator;

/** Runs a part of a query early, for a change of the plan that must first see some rows. */
public interface Lookahead {
  /** Makes a few rows of each partition of a stage. */
  interface Digest extends Serializable {
    CloseableIterator<Batch> of(CloseableIterator<Batch> partition, ExecContext context);
  }

  QuerySettings settings();

  /** Runs all of {@code plan}, and holds its rows until a stage has read them. */
  Plan finish(Plan plan);

  /** What {@code use} makes of the digests of a finished plan, as one batch that it borrows. */
  <T> @Nullable T onDriver(
      Plan finished, Digest digest, BiFunction<Batch, ExecContext, @Nullable T> use);
}
