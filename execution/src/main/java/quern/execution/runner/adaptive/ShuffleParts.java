package quern.execution.runner.adaptive;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import quern.execution.plan.FinishedStep;
import quern.execution.plan.Plan;
import quern.execution.plan.ShuffleStep;
import quern.execution.plan.UnionStep;
import quern.rdd.ShuffleRange;

/** Reads parts of a finished shuffle: some partitions, or what some map tasks wrote to one. */
final class ShuffleParts {
  private ShuffleParts() {}

  /** Just these partitions, each in two pieces or more, so that no partitioning is left. */
  static Plan only(Plan input, List<Integer> partitions, Skew skew) {
    List<ShuffleRange> slices = new ArrayList<>();
    for (int partition : partitions) {
      ShuffleRange whole = slice(input, partition);
      long wanted = Math.min(rows(input, partition) / skew.fewestRows(), skew.tasks());
      slices.addAll(cut(whole, (int) Math.max(2, Math.min(wanted, whole.toMap()))));
    }
    return withRows(readAs(input, slices), (double) rows(input, partitions));
  }

  /** All partitions, with these left empty. */
  static Plan without(Plan input, List<Integer> partitions) {
    List<ShuffleRange> slices = new ArrayList<>(finished(input).slices());
    for (int partition : partitions) {
      ShuffleRange whole = slices.get(partition);
      slices.set(partition, new ShuffleRange(whole.fromReducer(), whole.toReducer(), 0, 0));
    }
    return withRows(readAs(input, slices), input.rows() - rows(input, partitions));
  }

  static List<ShuffleRange> cut(ShuffleRange whole, int pieces) {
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

  static long rows(Plan input, List<Integer> partitions) {
    return partitions.stream().mapToLong(partition -> rows(input, partition)).sum();
  }

  static long rows(Plan input, int partition) {
    return finished(input).rows(slice(input, partition));
  }

  static boolean isShuffled(Plan input) {
    return input.step() instanceof FinishedStep finished
        && finished.origin().step() instanceof ShuffleStep
        && (input.partitioning().isHashed() || input.partitioning().isSingle());
  }

  static Plan union(Plan whole, List<Plan> branches) {
    return new Plan(new UnionStep(), branches, whole.schema(), whole.rows());
  }

  private static Plan withRows(Plan input, double rows) {
    return new Plan(input.step(), List.of(), input.schema(), rows);
  }

  static Plan reread(Plan input) {
    return input.withStep(finished(input).toBeReread());
  }

  static Plan readAs(Plan input, List<ShuffleRange> slices) {
    return input.withStep(finished(input).readAs(slices));
  }

  static ShuffleRange slice(Plan input, int partition) {
    return finished(input).slices().get(partition);
  }

  static FinishedStep finished(Plan input) {
    return (FinishedStep) input.step();
  }
}
