package quern.execution.runner;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import quern.execution.join.Join;
import quern.execution.join.Side;
import quern.execution.memory.Claim;
import quern.execution.plan.BroadcastStep;
import quern.execution.plan.Distribution;
import quern.execution.plan.FinishedStep;
import quern.execution.plan.JoinStep;
import quern.execution.plan.LimitStep;
import quern.execution.plan.Plan;
import quern.execution.plan.ProjectStep;
import quern.execution.plan.RecursiveStep;
import quern.execution.plan.SharedStep;
import quern.execution.plan.ShuffleStep;
import quern.execution.plan.StageStep;
import quern.execution.plan.Step;
import quern.execution.plan.UnionStep;
import quern.execution.plan.WindowStep;
import quern.execution.window.WindowSpec;

/**
 * Runs a plan's stages one at a time, deepest first and a join's build side before its other, and
 * places the shuffles of the rest again after each. Real sizes thus pick build sides and
 * broadcasts, and no correction can break a partitioning that a later step needs.
 */
final class Stages {
  /** Reading a shuffled build side once more for its keys pays only up to this many rows. */
  private static final long MOST_SHUFFLED_KEYS = 1 << 23;

  private final Jobs jobs;
  private final RunOptions options;
  private final Placement placement;
  private final WindowSplit windows;
  private final WindowSkew largeWindows;

  /** The output of each {@link SharedStep} that has run. */
  private final Map<Step, Plan> shared = new HashMap<>();

  Stages(Jobs jobs, RunOptions options, Placement placement) {
    this.jobs = jobs;
    this.options = options;
    this.placement = placement;
    this.windows = new WindowSplit(this, jobs, placement.taskBytes());
    this.largeWindows = new WindowSkew(placement.skew(), windows);
  }

  /**
   * Runs every stage of {@code plan} but its last, and returns what is left of it.
   *
   * @param show is told of each form that the plan takes
   */
  Plan run(Plan plan, Consumer<Plan> show) {
    Plan root = place(plan);
    while (true) {
      show.accept(root);
      List<Integer> path = next(root);
      if (path == null) {
        return root;
      }
      root = place(advance(root, path, show));
    }
  }

  /** Runs all of {@code plan} as a query of its own, and holds its rows until this one closes. */
  Plan keep(Plan plan) {
    return keep(plan, true);
  }

  /** Without {@code reread}, the rows are held only until a stage has read them. */
  Plan keep(Plan plan, boolean reread) {
    return jobs.keep(new Stages(jobs, options, placement).run(plan, form -> {}), reread);
  }

  private Plan place(Plan plan) {
    Plan placed = placement.apply(shared.isEmpty() ? plan : substitute(plan, shared));
    Plan simpler = options.adaptive() ? new UniqueKeys(jobs.context()).apply(placed) : placed;
    return simpler.equals(placed) ? placed : placement.apply(simpler);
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
      if (path != null && plan.step() instanceof UnionStep) {
        return new ArrayList<>();
      }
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

  private Plan advance(Plan root, List<Integer> path, Consumer<Plan> show) {
    Plan plan = find(root, path);
    Step step = plan.step();
    if (step instanceof UnionStep) {
      return replace(
          root, path, runBranches(plan, union -> show.accept(replace(root, path, union))));
    }
    if (step instanceof SharedStep) {
      shared.put(step, jobs.keep(plan.input(0), true));
      return root;
    }
    if (step instanceof JoinStep join) {
      return replace(root, path, finishBuildSide(plan, join.join()));
    }
    if (step instanceof RecursiveStep recursive) {
      return replace(
          root, path, Recursion.run(plan.input(0), recursive, rowsWanted(root, path), this));
    }
    List<Integer> above = path.subList(Math.min(1, path.size()), path.size());
    if (isLargeWindow(find(root, above))) {
      return replace(root, above, splitAtOnce(find(root, above)));
    }
    boolean needsSize = step instanceof BroadcastStep || plan.partitioning().isRanged();
    if (needsSize && !(plan.input(0).step() instanceof FinishedStep)) {
      return replace(root, path, jobs.keep(plan.input(0), false));
    }
    Plan shuffled = merged(root, path, jobs.shuffle(plan));
    return options.adaptive() ? Paging.apply(withoutSkew(placement.apply(shuffled))) : shuffled;
  }

  /** Whether {@code plan} is a window that is better split than shuffled by its keys. */
  private boolean isLargeWindow(Plan plan) {
    return options.adaptive()
        && plan.step() instanceof WindowStep window
        && largeWindows.hasLargePartitions(window, plan.input(0).rows())
        && windows.takes(plan);
  }

  /**
   * Runs what is below a window's shuffle, and splits the window if that is as large as expected.
   */
  private Plan splitAtOnce(Plan window) {
    Plan rows = window.input(0).input(0);
    WindowSpec first = ((WindowStep) window.step()).specs().get(0);
    Plan ranged =
        WindowSplit.rereads(window)
            ? null
            : placement.rangedScans().meeting(new Distribution.Ordered(first.sortKeys()), rows);
    if (ranged != null) {
      return windows.apply(window, ranged);
    }
    Plan kept =
        window.withInput(0, rows.step() instanceof FinishedStep ? rows : jobs.keep(rows, false));
    return isLargeWindow(kept) ? largeWindows.splitAll(kept) : kept;
  }

  /** No branch's partitioning matters above a union, so each is planned without the others. */
  private Plan runBranches(Plan union, Consumer<Plan> show) {
    List<Plan> branches = new ArrayList<>(union.inputs());
    for (int i = 0; i < branches.size(); i++) {
      int index = i;
      run(
          branches.get(index),
          branch -> {
            branches.set(index, branch);
            show.accept(union.withInputs(branches));
          });
    }
    return union.withInputs(branches);
  }

  private Plan finishBuildSide(Plan plan, Join join) {
    JoinStep step = (JoinStep) plan.step();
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
    if (!options.runtimeFilters() || step.filtered()) {
      return ready;
    }
    return RuntimeFilters.push(
        ready,
        column -> !built.table().rows().column(column).mayHaveNulls(),
        column -> jobs.share(built.table().keyFilter(column, jobs)));
  }

  /** Splits the skewed partitions of windows, and of joins unless a later step needs their keys. */
  private Plan withoutSkew(Plan root) {
    JoinSkew skew = new JoinSkew(placement.skew());
    Plan joins = root.rewrite((node, below) -> skew.split(node.mapInputs(below)));
    boolean pays = !joins.equals(root) && shuffles(placement.apply(joins)) <= shuffles(root);
    return (pays ? joins : root)
        .rewrite((node, below) -> largeWindows.split(node.mapInputs(below)));
  }

  private static long shuffles(Plan plan) {
    return exchanges(plan).stream().filter(ShuffleStep.class::isInstance).count();
  }

  /** How many rows of a node are read at most, where a limit is above it or its projections. */
  private static long rowsWanted(Plan root, List<Integer> path) {
    for (int up = 1; up <= path.size(); up++) {
      Step step = find(root, path.subList(up, path.size())).step();
      if (step instanceof LimitStep limit && limit.keys().isEmpty()) {
        return limit.end();
      }
      if (!(step instanceof ProjectStep)) {
        break;
      }
    }
    return Long.MAX_VALUE;
  }

  /** Reads a small shuffle as fewer partitions, unless a later step relies on their number. */
  private Plan merged(Plan root, List<Integer> path, Plan shuffled) {
    Plan whole = replace(root, path, shuffled);
    FinishedStep finished = (FinishedStep) shuffled.step();
    int fewer = placement.partitionsFor(shuffled);
    if (!options.adaptive()
        || fewer >= finished.partitions()
        || finished.partitions() % fewer != 0) {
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

  private static Plan find(Plan root, List<Integer> path) {
    Plan plan = root;
    for (int depth = path.size() - 1; depth >= 0; depth--) {
      plan = plan.input(path.get(depth));
    }
    return plan;
  }

  /** A node below a shared step is replaced for all of that step's readers. */
  private static Plan replace(Plan root, List<Integer> path, Plan replacement) {
    Map<Step, Plan> changed = new HashMap<>();
    Plan replaced = replaceOnPath(root, path, replacement, changed);
    return changed.isEmpty() ? replaced : substitute(replaced, changed);
  }

  private static Plan replaceOnPath(
      Plan plan, List<Integer> path, Plan replacement, Map<Step, Plan> changed) {
    if (path.isEmpty()) {
      return replacement;
    }
    int input = path.get(path.size() - 1);
    Plan replaced =
        plan.withInput(
            input,
            replaceOnPath(
                plan.input(input), path.subList(0, path.size() - 1), replacement, changed));
    if (plan.step() instanceof SharedStep) {
      changed.put(plan.step(), replaced);
    }
    return replaced;
  }

  /** {@code plan} with each of these shared steps as its value has it. */
  private static Plan substitute(Plan plan, Map<Step, Plan> shared) {
    return plan.rewrite(
        (node, below) ->
            (node.step() instanceof SharedStep ? shared.getOrDefault(node.step(), node) : node)
                .mapInputs(below));
  }
}
