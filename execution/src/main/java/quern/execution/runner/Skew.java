package quern.execution.runner;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import quern.execution.join.Side;
import quern.execution.plan.FinishedStep;
import quern.execution.plan.JoinStep;
import quern.execution.plan.Plan;
import quern.execution.plan.ShuffleStep;
import quern.rdd.ShuffleRange;

/**
 * Shares out a partition of a shuffle join that has far more rows than the others. Several tasks
 * each take the rows that some map tasks wrote to it, and all of the other side's partition.
 */
final class Skew {
  /** A partition is skewed if it has this many times the rows of the average other one. */
  private static final int FACTOR = 2;

  private static final int TASKS_A_THREAD = 4;

  private final int threads;
  private final long fewestRows;

  /** No task is left with fewer than {@code fewestRows}. */
  Skew(int threads, long fewestRows) {
    this.threads = threads;
    this.fewestRows = fewestRows;
  }

  /** {@code plan} with its skewed partitions split, if it is a join of two finished shuffles. */
  Plan split(Plan plan) {
    if (threads == 1
        || !(plan.step() instanceof JoinStep step)
        || !plan.inputs().stream().allMatch(Skew::isShuffled)) {
      return plan;
    }
    List<ShuffleRange> left = new ArrayList<>();
    List<ShuffleRange> right = new ArrayList<>();
    int partitions = finished(plan, Side.LEFT).partitions();
    for (int partition = 0; partition < partitions; partition++) {
      Side large =
          rows(plan, Side.LEFT, partition) >= rows(plan, Side.RIGHT, partition)
              ? Side.LEFT
              : Side.RIGHT;
      // Every piece sees the other side's rows, so their fate must not hang on all matches.
      boolean divisible = !step.join().building(large.other()).tracksBuildRows();
      List<ShuffleRange> pieces =
          cut(
              finished(plan, large).slices().get(partition),
              divisible ? pieces(plan, large, partition) : 1);
      (large == Side.LEFT ? left : right).addAll(pieces);
      (large == Side.LEFT ? right : left)
          .addAll(
              Collections.nCopies(
                  pieces.size(), finished(plan, large.other()).slices().get(partition)));
    }
    return left.size() == partitions
        ? plan
        : plan.withInputs(List.of(readAs(plan, Side.LEFT, left), readAs(plan, Side.RIGHT, right)));
  }

  private int pieces(Plan plan, Side side, int partition) {
    double all = plan.input(side).rows();
    long rows = rows(plan, side, partition);
    int others = finished(plan, side).partitions() - 1;
    boolean skewed = (double) rows * others > FACTOR * (all - rows);
    double even = (all + plan.input(side.other()).rows()) / TASKS_A_THREAD / threads;
    return skewed ? (int) Math.max(1, rows / Math.max((double) fewestRows, even)) : 1;
  }

  private static List<ShuffleRange> cut(ShuffleRange whole, int wanted) {
    long maps = whole.toMap();
    int pieces = (int) Math.max(1, Math.min(wanted, maps));
    return IntStream.range(0, pieces)
        .mapToObj(
            i ->
                new ShuffleRange(
                    whole.fromReducer(),
                    whole.toReducer(),
                    (int) (maps * i / pieces),
                    (int) (maps * (i + 1) / pieces)))
        .toList();
  }

  private static long rows(Plan join, Side side, int partition) {
    FinishedStep input = finished(join, side);
    ShuffleRange slice = input.slices().get(partition);
    return input.reducerRows().subList(slice.fromReducer(), slice.toReducer()).stream()
        .mapToLong(Long::longValue)
        .sum();
  }

  private static boolean isShuffled(Plan input) {
    return input.step() instanceof FinishedStep finished
        && finished.origin().step() instanceof ShuffleStep
        && input.partitioning().isHashed();
  }

  private static FinishedStep finished(Plan join, Side side) {
    return (FinishedStep) join.input(side).step();
  }

  private static Plan readAs(Plan join, Side side, List<ShuffleRange> slices) {
    return join.input(side).withStep(finished(join, side).readAs(slices));
  }
}
