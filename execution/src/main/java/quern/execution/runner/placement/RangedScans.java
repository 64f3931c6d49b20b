package quern.execution.runner.placement;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import quern.execution.plan.AggregateStep;
import quern.execution.plan.Distribution;
import quern.execution.plan.FilterStep;
import quern.execution.plan.Plan;
import quern.execution.plan.ProjectStep;
import quern.execution.plan.ScanStep;
import quern.execution.plan.SortStep;
import quern.execution.plan.UnaryStep;
import quern.execution.plan.WindowStep;
import quern.execution.source.RangedTable;

/**
 * Spares a window, a sort or a large aggregation its shuffle where a key rises through its table,
 * as ids and times often do: each task then scans one range of the key.
 */
public record RangedScans(int threads) {
  /** A range reads the start of the next part too, which costs little beside this many. */
  private static final int PARTS_A_RANGE = 4;

  private static final int RANGES_A_THREAD = 2;

  /** With more rows to a group than this, partial aggregation leaves little to shuffle. */
  private static final int MOST_ROWS_A_GROUP = 16;

  /** The input of {@code plan} in ranges that meet its step's need, or null if none pay. */
  @Nullable Plan sparing(Plan plan) {
    Plan input = plan.input(0);
    if (plan.step() instanceof AggregateStep step) {
      return input.rows() <= MOST_ROWS_A_GROUP * plan.rows()
          ? meeting(step.requires(), input, PARTS_A_RANGE)
          : null;
    }
    return plan.step() instanceof WindowStep || plan.step() instanceof SortStep
        ? meeting(((UnaryStep) plan.step()).requires(), input)
        : null;
  }

  /** {@code input} with its scan in ranges that meet {@code need}, or null if none do. */
  public @Nullable Plan meeting(Distribution need, Plan input) {
    return meeting(need, input, 1);
  }

  private @Nullable Plan meeting(Distribution need, Plan input, int fewestParts) {
    List<Integer> columns =
        need instanceof Distribution.Clustered clustered
            ? clustered.columns()
            : need instanceof Distribution.Ordered ordered
                ? List.of(ordered.keys().get(0).column())
                : List.of();
    return columns.stream()
        .map(column -> inRanges(input, column, fewestParts))
        .filter(ranged -> ranged != null && need.isMetBy(ranged.partitioning()))
        .findFirst()
        .orElse(null);
  }

  private @Nullable Plan inRanges(Plan plan, int column, int fewestParts) {
    if (plan.step().showsPlaces()) {
      return null;
    }
    if (plan.step() instanceof ProjectStep || plan.step() instanceof FilterStep) {
      int source = ((UnaryStep) plan.step()).source(column, plan.input(0).width());
      Plan input =
          source == UnaryStep.COMPUTED ? null : inRanges(plan.input(0), source, fewestParts);
      return input == null ? null : plan.withInput(0, input);
    }
    if (!(plan.step() instanceof ScanStep scan)) {
      return null;
    }
    int stored = scan.columns().get(column);
    List<Long> ends = scan.source().risingEnds(stored);
    int step = Math.min(PARTS_A_RANGE, ends.size() / (RANGES_A_THREAD * threads));
    if (step < fewestParts) {
      return null;
    }
    List<Long> cuts =
        IntStream.range(1, (ends.size() + step - 1) / step)
            .mapToObj(range -> ends.get(range * step - 1))
            .toList();
    return plan.withStep(scan.of(new RangedTable(scan.source(), stored, cuts)));
  }
}
