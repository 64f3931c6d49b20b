package quern.execution.runner.adaptive;

import java.util.ArrayList;
import java.util.List;
import quern.execution.plan.FinishedStep;
import quern.execution.plan.LimitStep;
import quern.execution.plan.Plan;
import quern.execution.plan.ShuffleStep;
import quern.execution.plan.SortStep;
import quern.rdd.ShuffleRange;

/** Leaves unsorted the ranges of a sort that lie wholly before an OFFSET or after a LIMIT. */
final class Paging {
  private Paging() {}

  static Plan apply(Plan root) {
    return root.rewrite((node, below) -> narrow(node.mapInputs(below)));
  }

  private static Plan narrow(Plan plan) {
    if (!(plan.step() instanceof LimitStep limit)
        || !limit.keys().isEmpty()
        || limit.scope() == LimitStep.Scope.PARTITION) {
      return plan;
    }
    boolean merges =
        limit.scope() == LimitStep.Scope.MERGE
            && plan.input(0).step() instanceof ShuffleStep
            && plan.input(0).input(0).step() instanceof LimitStep;
    Plan sort = merges ? plan.input(0).input(0).input(0) : plan.input(0);
    if (!(sort.step() instanceof SortStep step
        && sort.input(0).step() instanceof FinishedStep ranges
        && sort.input(0).partitioning().ranges().equals(step.keys()))) {
      return plan;
    }
    List<ShuffleRange> wanted = new ArrayList<>();
    long skipped = 0;
    long end = 0;
    for (ShuffleRange slice : ranges.slices()) {
      long start = end;
      end += ranges.rows(slice);
      if (end <= limit.offset()) {
        skipped = end;
      } else if (start < limit.end()) {
        wanted.add(slice);
      }
    }
    if (wanted.isEmpty() || wanted.size() == ranges.partitions()) {
      return plan;
    }
    LimitStep.Scope scope = merges ? LimitStep.Scope.WHOLE : limit.scope();
    return plan.withStep(new LimitStep(List.of(), limit.offset() - skipped, limit.count(), scope))
        .withInput(0, sort.withInput(0, sort.input(0).withStep(ranges.readAs(wanted))));
  }
}
