package quern.execution.runner;

import quern.execution.join.Join;
import quern.execution.memory.Claim;
import quern.execution.plan.BroadcastStep;
import quern.execution.plan.FinishedStep;
import quern.execution.plan.JoinStep;
import quern.execution.plan.Plan;
import quern.execution.runner.adaptive.RuntimeFilters;

/** Makes the broadcast table and the runtime filters of a join whose build side has run. */
record BuildSides(Jobs jobs, boolean runtimeFilters) {
  /** Reading a shuffled build side once more for its keys pays only up to this many rows. */
  private static final long MOST_SHUFFLED_KEYS = 1 << 23;

  /** Whether {@code plan} is such a join, and lacks them yet. */
  boolean isReady(Plan plan) {
    if (!(plan.step() instanceof JoinStep step)) {
      return false;
    }
    Plan build = plan.input(step.join().build());
    if (build.step() instanceof BroadcastStep) {
      return build.input(0).step() instanceof FinishedStep;
    }
    return build.step() instanceof FinishedStep
        && runtimeFilters
        && !step.filtered()
        && build.rows() <= MOST_SHUFFLED_KEYS;
  }

  Plan finish(Plan plan) {
    JoinStep step = (JoinStep) plan.step();
    Join join = step.join();
    Plan build = plan.input(join.build());
    if (build.step() instanceof FinishedStep) {
      try (Claim keys =
          jobs.claimKeys(build, join.keys().stream().mapToInt(key -> key.column(join.build())))) {
        return keys == null
            ? plan.withStep(new JoinStep(join, step.hint(), true))
            : RuntimeFilters.push(
                plan, column -> false, column -> jobs.share(jobs.keysOf(build, column)));
      }
    }
    Broadcasts.Built built = jobs.broadcast(build, join);
    if (built == null) {
      return plan.withStep(new JoinStep(join, JoinStep.Hint.NO_ROOM, step.filtered()));
    }
    Plan ready = plan.withInput(join.build().ordinal(), built.plan());
    if (!runtimeFilters || step.filtered()) {
      return ready;
    }
    return RuntimeFilters.push(
        ready,
        column -> !built.table().rows().column(column).mayHaveNulls(),
        column -> jobs.share(built.table().keyFilter(column, jobs)));
  }
}
