package quern.execution.runner;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import quern.execution.QueryContext;
import quern.execution.join.Join;
import quern.execution.join.JoinTable;
import quern.execution.join.KeyFilters;
import quern.execution.join.SharedTable;
import quern.execution.join.Side;
import quern.execution.memory.Allocator;
import quern.execution.plan.BroadcastStep;
import quern.execution.plan.BuiltStep;
import quern.execution.plan.FinishedStep;
import quern.execution.plan.JoinStep;
import quern.execution.plan.Plan;
import quern.execution.plan.RecursiveStep;
import quern.execution.plan.SharedStep;
import quern.execution.plan.StageStep;
import quern.execution.plan.Step;
import quern.execution.source.KeyFilter;
import quern.execution.vector.Batch;
import quern.execution.vector.Vector;
import quern.execution.vector.Vectors;
import quern.rdd.Cancellation;
import quern.rdd.RddContext;
import quern.rdd.TaskContext;

/**
 * Runs a plan's stages one at a time, deepest first and a join's build side before its other, and
 * places the shuffles of the rest again after each. Real sizes thus pick build sides and
 * broadcasts, and no correction can break a partitioning that a later step needs.
 */
final class Stages {
  /** Reading a shuffled build side once more for its keys pays only up to this many rows. */
  private static final long MOST_SHUFFLED_KEYS = 1 << 23;

  private final RddContext context;
  private final QueryContext query;
  private final RunOptions options;
  private final Placement placement;
  private final Jobs jobs;
  private final Allocator allocator;

  Stages(
      RddContext context,
      QueryContext query,
      RunOptions options,
      Placement placement,
      TaskContext driver,
      Cancellation cancellation) {
    this.context = context;
    this.query = query;
    this.options = options;
    this.placement = placement;
    this.jobs = new Jobs(context, query, cancellation);
    this.allocator = query.open(driver).allocator();
  }

  /** Runs every stage of {@code plan} but its last, and returns what is left of it. */
  Plan run(Plan plan) {
    Plan root = placement.apply(plan);
    for (List<Integer> path = next(root); path != null; path = next(root)) {
      root = placement.apply(advance(root, path));
    }
    return root;
  }

  /** Runs all of {@code plan}, and holds its rows until the query closes. */
  Plan keep(Plan plan) {
    return jobs.keep(run(plan), true);
  }

  /** The way to the next node that has work to do, as input numbers from that node up. */
  private @Nullable List<Integer> next(Plan plan) {
    if (isReadyJoin(plan)) {
      return new ArrayList<>();
    }
    boolean rightFirst = plan.step() instanceof JoinStep step && step.join().build() == Side.RIGHT;
    for (int i = 0; i < plan.inputs().size(); i++) {
      int input = rightFirst ? 1 - i : i;
      List<Integer> path = next(plan.input(input));
      if (path != null) {
        path.add(input);
        return path;
      }
    }
    return plan.step() instanceof StageStep ? new ArrayList<>() : null;
  }

  private boolean isReadyJoin(Plan plan) {
    if (!(plan.step() instanceof JoinStep step)) {
      return false;
    }
    Plan build = plan.input(step.join().build());
    if (build.step() instanceof BroadcastStep) {
      return build.input(0).step() instanceof FinishedStep;
    }
    return build.step() instanceof FinishedStep
        && options.runtimeFilters()
        && !step.filtered()
        && build.rows() <= MOST_SHUFFLED_KEYS;
  }

  private Plan advance(Plan root, List<Integer> path) {
    Plan plan = root;
    for (int depth = path.size() - 1; depth >= 0; depth--) {
      plan = plan.input(path.get(depth));
    }
    Step step = plan.step();
    if (step instanceof SharedStep) {
      return root.replace(step::equals, jobs.keep(plan.input(0), true));
    }
    if (step instanceof JoinStep join) {
      return replace(root, path, finishBuildSide(plan, join.join()));
    }
    if (step instanceof RecursiveStep recursive) {
      return replace(root, path, Recursion.run(plan.input(0), recursive, this));
    }
    boolean needsSize = step instanceof BroadcastStep || !plan.partitioning().ranges().isEmpty();
    if (needsSize && !(plan.input(0).step() instanceof FinishedStep)) {
      return replace(root, path, jobs.keep(plan.input(0), false));
    }
    return merged(root, path, jobs.shuffle(plan));
  }

  private Plan finishBuildSide(Plan plan, Join join) {
    Plan build = plan.input(join.build());
    if (build.step() instanceof FinishedStep) {
      return RuntimeFilters.push(
          plan, column -> false, column -> context.broadcast(keysOf(build, column)));
    }
    List<Batch> batches = jobs.collect(build.input(0));
    jobs.dropInputs(build);
    JoinTable table = new JoinTable(join, batches, jobs, allocator);
    query.onClose(table::close);
    batches.forEach(Batch::close);
    Step built = new BuiltStep(build, context.broadcast(new SharedTable(join, table)));
    Plan ready =
        plan.withInput(
            join.build().ordinal(), new Plan(built, List.of(), build.schema(), build.rows()));
    if (!options.runtimeFilters() || ((JoinStep) plan.step()).filtered()) {
      return ready;
    }
    return RuntimeFilters.push(
        ready,
        column -> !table.rows().column(column).mayHaveNulls(),
        column -> context.broadcast(table.keyFilter(column)));
  }

  private KeyFilter keysOf(Plan finished, int column) {
    List<Batch> batches = jobs.collect(finished);
    try (Vector keys =
        Vectors.concatenate(finished.column(column).type(), batches, column, allocator)) {
      batches.forEach(Batch::close);
      return KeyFilters.of(keys);
    }
  }

  /** Reads a small shuffle as fewer partitions, unless a later step relies on their number. */
  private Plan merged(Plan root, List<Integer> path, Plan shuffled) {
    Plan whole = replace(root, path, shuffled);
    FinishedStep finished = (FinishedStep) shuffled.step();
    int fewer = placement.partitionsFor(shuffled.rows());
    if (!options.adaptive() || fewer >= finished.partitions()) {
      return whole;
    }
    Plan merged =
        placement.apply(replace(root, path, shuffled.withStep(finished.mergedInto(fewer))));
    return addsNoExchange(placement.apply(whole), merged) ? merged : whole;
  }

  private static boolean addsNoExchange(Plan before, Plan after) {
    List<Step> spare = exchanges(before);
    return exchanges(after).stream().allMatch(spare::remove);
  }

  private static List<Step> exchanges(Plan plan) {
    return plan.nodes().stream()
        .map(Plan::step)
        .filter(StageStep.class::isInstance)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private static Plan replace(Plan root, List<Integer> path, Plan replacement) {
    if (path.isEmpty()) {
      return replacement;
    }
    int input = path.get(path.size() - 1);
    return root.withInput(
        input, replace(root.input(input), path.subList(0, path.size() - 1), replacement));
  }
}
