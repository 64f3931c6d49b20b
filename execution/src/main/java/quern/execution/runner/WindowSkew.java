package quern.execution.runner;

import static quern.execution.runner.ShuffleParts.finished;
import static quern.execution.runner.ShuffleParts.isShuffled;
import static quern.execution.runner.ShuffleParts.only;
import static quern.execution.runner.ShuffleParts.reread;
import static quern.execution.runner.ShuffleParts.rows;
import static quern.execution.runner.ShuffleParts.union;
import static quern.execution.runner.ShuffleParts.without;

import java.util.List;
import java.util.stream.IntStream;
import quern.execution.plan.Plan;
import quern.execution.plan.WindowStep;

/** Finds the partitions of a window that are too large for one task, and has them split. */
record WindowSkew(Skew skew, WindowSplit windows) {

  /** Splitting a window costs further stages, which this many tasks must share. */
  private static final int FEWEST_TASKS = 8;

  /** Up to this many groups, aggregating them and looking them up stays in the cache. */
  private static final int FEW_GROUPS = 1 << 14;

  /**
   * Whether so many rows of a window are likely to be split, and so need no shuffle by its keys.
   */
  boolean hasLargePartitions(WindowStep step, double rows) {
    boolean ordered = step.specs().stream().anyMatch(spec -> !spec.order().isEmpty());
    double least = (double) FEWEST_TASKS * skew.fewestRows();
    return ordered
        ? rows / step.groups() >= least
        : rows >= least && step.groups() <= Math.min(FEW_GROUPS, rows / FEWEST_TASKS);
  }

  /** {@code plan} with its large partitions split, if it is a window over a finished shuffle. */
  Plan split(Plan plan) {
    if (!(plan.step() instanceof WindowStep) || !isShuffled(plan.input(0))) {
      return plan;
    }
    Plan input = plan.input(0);
    int partitions = finished(input).partitions();
    double usual =
        input.rows() / Math.max(2.0 * skew.threads(), (double) partitions / Skew.TASKS_A_THREAD);
    List<Integer> large =
        IntStream.range(0, partitions)
            .filter(
                i -> rows(input, i) >= Math.max(usual, (double) FEWEST_TASKS * skew.fewestRows()))
            .boxed()
            .toList();
    if (large.isEmpty() || !windows.takes(plan)) {
      return plan;
    }
    if (rows(input, large) == input.rows()) {
      return splitAll(plan.withInput(0, only(input, large, skew)));
    }
    Plan shared = reread(input);
    return union(
        plan,
        List.of(
            windows.apply(plan, only(shared, large, skew)),
            plan.withInput(0, without(shared, large))));
  }

  /** Splits all partitions of a window whose input has finished. */
  Plan splitAll(Plan window) {
    Plan input = WindowSplit.rereads(window) ? reread(window.input(0)) : window.input(0);
    return windows.apply(
        window, input.partitioning().isSingle() ? only(input, List.of(0), skew) : input);
  }
}
