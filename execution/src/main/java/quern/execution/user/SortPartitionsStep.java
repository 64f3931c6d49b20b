package quern.execution.user;

import java.util.List;
import quern.execution.ExecContext;
import quern.execution.plan.Plan;
import quern.execution.plan.SortStep;
import quern.execution.plan.UnaryStep;
import quern.execution.sort.SortKey;
import quern.execution.vector.Batch;
import quern.rdd.CloseableIterator;
import quern.rdd.Variation;

/** Sorts each partition by itself. */
public record SortPartitionsStep(List<SortKey> keys) implements UnaryStep {
  @Override
  public String describe(Plan plan) {
    return new SortStep(keys).describe(plan) + " within partitions";
  }

  @Override
  public boolean copiesRows() {
    return true;
  }

  @Override
  public Variation variation() {
    return Variation.REORDERS;
  }

  @Override
  public CloseableIterator<Batch> open(CloseableIterator<Batch> input, ExecContext context) {
    return new SortStep(keys).open(input, context);
  }
}
