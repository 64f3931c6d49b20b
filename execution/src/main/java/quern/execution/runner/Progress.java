package quern.execution.runner;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import quern.execution.metrics.QueryMetrics;
import quern.execution.plan.Plan;
import quern.execution.plan.PlanProfile;

/** A view of one query for any thread: while it runs, and after it has ended. */
public final class Progress {
  private volatile @Nullable State state;

  private record State(Plan plan, QueryMetrics metrics) {}

  /**
   * The plan as it now stands, with each operator's work so far. Empty until the query has started.
   * Unlike this object, the profile keeps nothing of the query alive.
   */
  public Optional<PlanProfile> profile() {
    return Optional.ofNullable(state).map(now -> PlanProfile.of(now.plan(), now.metrics()));
  }

  void show(Plan plan, QueryMetrics metrics) {
    state = new State(plan, metrics);
  }
}
