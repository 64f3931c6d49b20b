package quern.execution.plan;

import java.util.List;
import quern.execution.QueryContext;
import quern.execution.join.SharedTable;
import quern.execution.vector.Batch;
import quern.rdd.Broadcast;
import quern.rdd.Rdd;
import quern.rdd.RddContext;
import quern.rdd.UnionRdd;

/** A {@link BroadcastStep} that has run. The join above reads its table, and not an RDD. */
public record BuiltStep(Plan origin, Broadcast<SharedTable> table) implements Step {
  @Override
  public String describe(Plan plan) {
    return origin.step().describe(origin);
  }

  @Override
  public List<Plan> shownInputs(Plan plan) {
    return origin.inputs();
  }

  @Override
  public Rdd<Batch> toRdd(
      Plan plan, List<Rdd<Batch>> parents, RddContext context, QueryContext query) {
    return new UnionRdd<>(context, List.of());
  }
}
