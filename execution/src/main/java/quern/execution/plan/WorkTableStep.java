package quern.execution.plan;

import java.util.List;
import quern.execution.QueryContext;
import quern.execution.vector.Batch;
import quern.rdd.Rdd;
import quern.rdd.RddContext;

/** Stands for the rows of the last round of a {@link RecursiveStep}, which replaces it. */
public record WorkTableStep(int tableId) implements Step {
  @Override
  public String describe(Plan plan) {
    return "WorkTable";
  }

  @Override
  public Rdd<Batch> toRdd(
      Plan plan, List<Rdd<Batch>> parents, RddContext context, QueryContext query) {
    throw new IllegalStateException("A work table is read outside its recursion");
  }
}
