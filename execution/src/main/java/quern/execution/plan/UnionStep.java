package quern.execution.plan;

import java.util.List;
import quern.execution.QueryContext;
import quern.execution.vector.Batch;
import quern.rdd.Rdd;
import quern.rdd.RddContext;
import quern.rdd.UnionRdd;

/** The partitions of all inputs, one input after another. */
public record UnionStep() implements Step {
  @Override
  public String describe(Plan plan) {
    return "Union";
  }

  @Override
  public Rdd<Batch> toRdd(
      Plan plan, List<Rdd<Batch>> parents, RddContext context, QueryContext query) {
    return new UnionRdd<>(context, parents);
  }
}
