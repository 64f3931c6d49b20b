package quern.execution.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import quern.execution.metrics.OperatorMetrics;
import quern.execution.metrics.QueryMetrics;
import quern.rdd.ShuffleDependency;

/** Makes a {@link PlanProfile}, in which a subplan that several steps read appears once. */
final class Profiler {
  private final QueryMetrics work;
  private final Map<Object, Integer> sharedNumbers = new HashMap<>();

  Profiler(QueryMetrics work) {
    this.work = work;
  }

  PlanProfile profile(Plan plan) {
    Step step = plan.step();
    long estimate =
        Math.round(step instanceof FinishedStep finished ? finished.origin().rows() : plan.rows());
    String description = step.describe(plan);
    Object shared =
        step instanceof FinishedStep finished && finished.reread() ? finished.shuffle() : step;
    if (shared instanceof SharedStep || shared instanceof ShuffleDependency) {
      Integer known = sharedNumbers.putIfAbsent(shared, sharedNumbers.size() + 1);
      if (known != null) {
        return new PlanProfile(PlanProfile.REUSE + known, estimate, null, List.of());
      }
      description += " #" + sharedNumbers.size();
    }
    List<PlanProfile> inputs = new ArrayList<>();
    for (Plan input : step.shownInputs(plan)) {
      inputs.add(profile(input));
    }
    return new PlanProfile(description, estimate, metricsOf(plan), List.copyOf(inputs));
  }

  private @Nullable OperatorMetrics metricsOf(Plan plan) {
    if (plan.step() instanceof BuiltStep built) {
      return work.ofNode(built.origin());
    }
    if (plan.step() instanceof FinishedStep finished) {
      // Its tasks count the rows both when they write them and when they read them.
      OperatorMetrics both = work.of(finished.operator());
      return new OperatorMetrics(
          both.tasks(), (long) plan.rows(), both.nanos(), both.peakBytes(), both.spilledBytes());
    }
    return work.ofNode(plan);
  }
}
