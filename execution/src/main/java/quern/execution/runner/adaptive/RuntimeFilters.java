package quern.execution.runner.adaptive;

import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import quern.execution.join.Join;
import quern.execution.join.JoinKey;
import quern.execution.join.JoinType;
import quern.execution.join.Side;
import quern.execution.plan.BroadcastStep;
import quern.execution.plan.Distribution;
import quern.execution.plan.JoinStep;
import quern.execution.plan.KeyFilterStep;
import quern.execution.plan.Plan;
import quern.execution.plan.RuntimeFilter;
import quern.execution.plan.ScanStep;
import quern.execution.plan.ShuffleStep;
import quern.execution.plan.StageStep;
import quern.execution.plan.Step;
import quern.execution.plan.UnaryStep;
import quern.execution.plan.UnionStep;
import quern.execution.source.KeyFilter;
import quern.rdd.Broadcast;

/**
 * Hands one key of a join's build side down its other side, to every scan where a row without that
 * key can add nothing to the join: through projections, joins, shuffles and grouping keys.
 */
public final class RuntimeFilters {
  /** A table must have this many rows for each key, or the filter costs more than it can save. */
  private static final int LEAST_ROWS_A_KEY = 2;

  private final String origin;
  private final double keys;
  private final Supplier<@Nullable Broadcast<KeyFilter>> maker;
  private @Nullable Broadcast<KeyFilter> filter;

  /** Makes the filter of a column of the build side, when some scan can use it. */
  @FunctionalInterface
  public interface Maker {
    @Nullable Broadcast<KeyFilter> make(int column);
  }

  private RuntimeFilters(
      String origin, double keys, Supplier<@Nullable Broadcast<KeyFilter>> maker) {
    this.origin = origin;
    this.keys = keys;
    this.maker = maker;
  }

  /**
   * The join {@code plan} with its filters in place.
   *
   * @param hasNoNulls tells that of a column of the build side
   */
  public static Plan push(Plan plan, IntPredicate hasNoNulls, Maker maker) {
    JoinStep step = (JoinStep) plan.step();
    Join join = step.join();
    Side probeSide = join.build().other();
    Plan build = plan.input(join.build());
    Plan probe = plan.input(probeSide);
    for (JoinKey key : join.type().keepsUnmatched(probeSide) ? List.<JoinKey>of() : join.keys()) {
      int column = key.column(join.build());
      if (key.nulls() == JoinKey.Nulls.NEVER_MATCH || hasNoNulls.test(column)) {
        probe =
            new RuntimeFilters(
                    build.schema().field(column).name(), build.rows(), () -> maker.make(column))
                .push(probe, key.column(probeSide));
      }
    }
    return plan.withStep(new JoinStep(join, step.hint(), true))
        .withInput(probeSide.ordinal(), probe);
  }

  /** {@code plan} with the filters that running it would make, but without their keys. */
  public static Plan preview(Plan plan) {
    return plan.rewrite(RuntimeFilters::preview);
  }

  private static Plan preview(Plan plan, UnaryOperator<Plan> below) {
    boolean filters =
        plan.step() instanceof JoinStep step
            && plan.input(step.join().build()).step() instanceof StageStep;
    return (filters ? push(plan, column -> false, column -> null) : plan).mapInputs(below);
  }

  private Plan push(Plan plan, int column) {
    Step step = plan.step();
    if (step instanceof ScanStep scan) {
      boolean pays = scan.source().statistics().rows() >= LEAST_ROWS_A_KEY * keys;
      return pays && !scan.showsPlaces()
          ? plan.withStep(scan.with(on(scan.columns().get(column))))
          : plan;
    }
    if (step instanceof UnionStep || step instanceof ShuffleStep || step instanceof BroadcastStep) {
      return plan.mapInputs(input -> push(input, column));
    }
    if (step instanceof JoinStep join) {
      return join.showsPlaces() ? plan : pushThroughJoin(plan, join.join(), column);
    }
    return step instanceof UnaryStep unary ? pushThrough(plan, unary, column) : plan;
  }

  private Plan pushThrough(Plan plan, UnaryStep step, int column) {
    int source = step.source(column, plan.input(0).width());
    if (source == UnaryStep.COMPUTED || !step.isIndependentBy(source)) {
      return plan;
    }
    Plan pushed = plan.withInput(0, push(plan.input(0), source));
    // A scan may drop only some of a group's rows, and what is left of it must go no further.
    boolean endsGroups = step.combinesRows() && !(step.requires() instanceof Distribution.Any);
    return pushed != plan && endsGroups ? pushed.then(new KeyFilterStep(on(column))) : pushed;
  }

  private Plan pushThroughJoin(Plan plan, Join join, int column) {
    Side side = join.sideOf(join.output().get(column));
    int position = join.positionOf(join.output().get(column));
    if (join.type().fillsWithNulls(side) || (side == Side.RIGHT && !join.type().pairsRows())) {
      return plan;
    }
    Plan pushed = plan.withInput(side.ordinal(), push(plan.input(side), position));
    for (JoinKey key : join.keys()) {
      if (key.column(side) == position
          && (join.type() == JoinType.INNER || join.type() == JoinType.SEMI)) {
        pushed =
            pushed.withInput(
                side.other().ordinal(), push(pushed.input(side.other()), key.column(side.other())));
      }
    }
    return pushed;
  }

  private RuntimeFilter on(int column) {
    if (filter == null) {
      filter = maker.get();
    }
    return new RuntimeFilter(column, origin, filter);
  }
}
