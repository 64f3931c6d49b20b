package quern.execution.runner;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import quern.execution.join.Side;
import quern.execution.plan.FinishedStep;
import quern.execution.plan.JoinStep;
import quern.execution.plan.Plan;
import quern.execution.plan.ShuffleStep;
import quern.execution.plan.UnionStep;
import quern.execution.plan.WindowStep;
import quern.rdd.ShuffleRange;

/**
 * Shares out a partition of a finished shuffle that has far more rows than the others. Several
 * tasks each take the rows that some map tasks wrote to it.
 */
final class Skew {
  /** A join's partition is skewed if it has this many times the rows of the average other one. */
  private static final int FACTOR = 2;

  private static final int TASKS_A_THREAD = 4;

  /** Splitting a window costs further stages, which this many tasks must share. */
  private static final int FEWEST_WINDOW_TASKS = 8;

  /** Up to this many groups, aggregating them and looking them up stays in the cache. */
  private static final int FEW_GROUPS = 1 << 14;

  private final int threads;
  private final long fewestRows;

  /** No task is left with fewer than {@code fewestRows}. */
  Skew(int threads, long fewestRows) {
    this.threads = threads;
    this.fewestRows = fewestRows;
  }

  /**
   * Whether so many rows of a window are likely to be split, and so need no shuffle by its keys.
   */
  boolean hasLargePartitions(WindowStep step, double rows) {
    boolean ordered = step.specs().stream().anyMatch(spec -> !spec.order().isEmpty());
    double least = (double) FEWEST_WINDOW_TASKS * fewestRows;
    return ordered
        ? rows / step.groups() >= least
        : rows >= least && step.groups() <= Math.min(FEW_GROUPS, rows / FEWEST_WINDOW_TASKS);
  }

  /** {@code plan} with its large partitions split, if it is a window over a finished shuffle. */
  Plan splitWindow(Plan plan, WindowSplit split) {
    if (!(plan.step() instanceof WindowStep) || !isShuffled(plan.input(0))) {
      return plan;
    }
    Plan input = plan.input(0);
    int partitions = finished(input).partitions();
    double usual = input.rows() / Math.max(2.0 * threads, (double) partitions / TASKS_A_THREAD);
    List<Integer> large =
        IntStream.range(0, partitions)
            .filter(
                i -> rows(input, i) >= Math.max(usual, (double) FEWEST_WINDOW_TASKS * fewestRows))
            .boxed()
            .toList();
    if (large.isEmpty() || !split.takes(plan)) {
      return plan;
    }
    if (rows(input, large) == input.rows()) {
      return splitAll(plan.withInput(0, only(input, large)), split);
    }
    Plan shared = reread(input);
    return union(
        plan,
        List.of(split.apply(plan, only(shared, large)), plan.withInput(0, without(shared, large))));
  }

  /** Splits all partitions of a window whose input has finished. */
  Plan splitAll(Plan window, WindowSplit split) {
    Plan input = WindowSplit.rereads(window) ? reread(window.input(0)) : window.input(0);
    return split.apply(window, input.partitioning().isSingle() ? only(input, List.of(0)) : input);
  }

  /**
   * {@code plan} with its skewed partitions split, if it is a join of two finished shuffles. Each
   * piece joins all of the other side's partition. Where it matters which rows of that have matched
   * in some piece, the pieces share one table and mark their matches, as in a broadcast join.
   */
  Plan splitJoin(Plan plan) {
    if (threads == 1
        || !(plan.step() instanceof JoinStep step)
        || !plan.inputs().stream()
            .allMatch(input -> isShuffled(input) && input.partitioning().isHashed())) {
      return plan;
    }
    Map<Side, List<Integer>> marking = new EnumMap<>(Side.class);
    for (Side large : Side.values()) {
      List<Integer> skewed =
          IntStream.range(0, finished(plan.input(large)).partitions())
              .filter(i -> pieces(plan, large, i) > 1)
              .boxed()
              .toList();
      if (!skewed.isEmpty() && canMark(plan, large.other(), skewed)) {
        marking.put(large, skewed);
      }
    }
    if (marking.isEmpty()) {
      return inPieces(plan, step);
    }
    Plan shared = plan.mapInputs(Skew::reread);
    List<Plan> branches = new ArrayList<>();
    marking.forEach(
        (large, skewed) ->
            branches.add(
                shared
                    .mapInputs(input -> only(input, skewed))
                    .withStep(
                        new JoinStep(
                            step.join().building(large.other()), JoinStep.Hint.SKEW, true))));
    List<Integer> all = marking.values().stream().flatMap(List::stream).toList();
    branches.add(inPieces(shared.mapInputs(input -> without(input, all)), step));
    return union(plan, branches);
  }

  private static boolean canMark(Plan plan, Side built, List<Integer> partitions) {
    JoinStep step = (JoinStep) plan.step();
    Plan input = plan.input(built);
    // A table that had no room is tried again only with fewer rows.
    return step.join().building(built).tracksBuildRows()
        && !step.join().isNullAware()
        && (step.hint() != JoinStep.Hint.NO_ROOM || rows(input, partitions) < input.rows());
  }

  private Plan inPieces(Plan plan, JoinStep step) {
    List<ShuffleRange> left = new ArrayList<>();
    List<ShuffleRange> right = new ArrayList<>();
    int partitions = finished(plan.input(Side.LEFT)).partitions();
    for (int partition = 0; partition < partitions; partition++) {
      Side large = largerSide(plan, partition);
      boolean divisible = !step.join().building(large.other()).tracksBuildRows();
      List<ShuffleRange> pieces =
          cut(slice(plan.input(large), partition), divisible ? pieces(plan, large, partition) : 1);
      (large == Side.LEFT ? left : right).addAll(pieces);
      (large == Side.LEFT ? right : left)
          .addAll(Collections.nCopies(pieces.size(), slice(plan.input(large.other()), partition)));
    }
    if (left.size() == partitions) {
      return plan;
    }
    return plan.withInputs(
            List.of(readAs(plan.input(Side.LEFT), left), readAs(plan.input(Side.RIGHT), right)))
        .withStep(new JoinStep(step.join(), JoinStep.Hint.IN_PIECES, true));
  }

  private static Side largerSide(Plan join, int partition) {
    return rows(join.input(Side.LEFT), partition) >= rows(join.input(Side.RIGHT), partition)
        ? Side.LEFT
        : Side.RIGHT;
  }

  private int pieces(Plan join, Side side, int partition) {
    Plan input = join.input(side);
    long rows = rows(input, partition);
    int others = finished(input).partitions() - 1;
    if (side != largerSide(join, partition)
        || (double) rows * others <= FACTOR * (input.rows() - rows)) {
      return 1;
    }
    double even = (input.rows() + join.input(side.other()).rows()) / TASKS_A_THREAD / threads;
    double wanted = rows / Math.max((double) fewestRows, even);
    return (int) Math.max(1, Math.min(wanted, slice(input, partition).toMap()));
  }

  /** Just these partitions, each in two pieces or more, so that no partitioning is left. */
  private Plan only(Plan input, List<Integer> partitions) {
    List<ShuffleRange> slices = new ArrayList<>();
    for (int partition : partitions) {
      ShuffleRange whole = slice(input, partition);
      long wanted = Math.min(rows(input, partition) / fewestRows, (long) TASKS_A_THREAD * threads);
      slices.addAll(cut(whole, (int) Math.max(2, Math.min(wanted, whole.toMap()))));
    }
    return withRows(readAs(input, slices), (double) rows(input, partitions));
  }

  /** All partitions, with these left empty. */
  private static Plan without(Plan input, List<Integer> partitions) {
    List<ShuffleRange> slices = new ArrayList<>(finished(input).slices());
    for (int partition : partitions) {
      ShuffleRange whole = slices.get(partition);
      slices.set(partition, new ShuffleRange(whole.fromReducer(), whole.toReducer(), 0, 0));
    }
    return withRows(readAs(input, slices), input.rows() - rows(input, partitions));
  }

  private static List<ShuffleRange> cut(ShuffleRange whole, int pieces) {
    long maps = whole.toMap();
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

  private static long rows(Plan input, List<Integer> partitions) {
    return partitions.stream().mapToLong(partition -> rows(input, partition)).sum();
  }

  private static long rows(Plan input, int partition) {
    return finished(input).rows(slice(input, partition));
  }

  private static boolean isShuffled(Plan input) {
    return input.step() instanceof FinishedStep finished
        && finished.origin().step() instanceof ShuffleStep
        && (input.partitioning().isHashed() || input.partitioning().isSingle());
  }

  private static Plan union(Plan whole, List<Plan> branches) {
    return new Plan(new UnionStep(), branches, whole.schema(), whole.rows());
  }

  private static Plan withRows(Plan input, double rows) {
    return new Plan(input.step(), List.of(), input.schema(), rows);
  }

  private static Plan reread(Plan input) {
    return input.withStep(finished(input).toBeReread());
  }

  private static Plan readAs(Plan input, List<ShuffleRange> slices) {
    return input.withStep(finished(input).readAs(slices));
  }

  private static ShuffleRange slice(Plan input, int partition) {
    return finished(input).slices().get(partition);
  }

  private static FinishedStep finished(Plan input) {
    return (FinishedStep) input.step();
  }
}
