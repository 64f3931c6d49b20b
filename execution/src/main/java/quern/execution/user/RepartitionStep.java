package quern.execution.user;

import quern.execution.ExecContext;
import quern.execution.plan.Distribution;
import quern.execution.plan.Plan;
import quern.execution.plan.UnaryStep;
import quern.execution.vector.Batch;
import quern.rdd.CloseableIterator;

/** Passes its rows on, and is there only to ask for a distribution of them. */
public record RepartitionStep(Distribution requires) implements UnaryStep {
  @Override
  public String describe(Plan plan) {
    return "Repartition";
  }

  @Override
  public CloseableIterator<Batch> open(CloseableIterator<Batch> input, ExecContext context) {
    return input;
  }
}
