package quern.execution.plan;

import java.util.List;
import quern.execution.QueryContext;
import quern.execution.vector.Batch;
import quern.rdd.Rdd;
import quern.rdd.RddContext;

/** A step that ends a stage. The runner runs it as a job, and replaces it with what that made. */
public sealed interface StageStep extends Step
    permits ShuffleStep, BroadcastStep, SharedStep, RecursiveStep {
  @Override
  default Rdd<Batch> toRdd(
      Plan plan, List<Rdd<Batch>> parents, RddContext context, QueryContext query) {
    throw new IllegalStateException("This stage has not run: " + describe(plan));
  }
}
