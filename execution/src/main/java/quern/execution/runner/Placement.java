package quern.execution.runner;

import quern.execution.plan.BroadcastStep;
import quern.execution.plan.Distribution;
import quern.execution.plan.JoinStep;
import quern.execution.plan.Plan;
import quern.execution.plan.ShuffleStep;
import quern.execution.plan.UnaryStep;

/**
 * The one pass that adds shuffles and broadcasts, wherever what an input gives is not what its
 * parent needs. It first removes those that have not run, so a second pass changes nothing unless a
 * stage's real size has come in since.
 */
final class Placement {
  /** A partition of this many batches has a hash table that stays in the processor's cache. */
  private static final int BATCHES_A_PARTITION = 8;

  private static final int MOST_PARTITIONS = 1024;

  private final RunOptions options;
  private final int threads;

  /** The same for all of a query's shuffles, so that their outputs fit one another. */
  private final int partitions;

  private Placement(RunOptions options, int threads, int partitions) {
    this.options = options;
    this.threads = threads;
    this.partitions = partitions;
  }

  /** The pass for one query, with enough partitions for its largest shuffle. */
  static Placement forQuery(Plan plan, RunOptions options, int threads) {
    Placement least = new Placement(options, threads, powerOfTwo(2.0 * threads));
    double rows =
        least.apply(plan).nodes().stream()
            .filter(node -> node.step() instanceof ShuffleStep)
            .mapToDouble(Plan::rows)
            .max()
            .orElse(0);
    return new Placement(options, threads, Math.max(least.partitions, least.partitionsFor(rows)));
  }

  /** The power of two of partitions that suits this many rows. */
  int partitionsFor(double rows) {
    double batches = rows / options.settings().batchRows();
    return powerOfTwo(Math.max(batches / BATCHES_A_PARTITION, Math.min(batches, 2.0 * threads)));
  }

  Plan apply(Plan plan) {
    if (plan.step() instanceof ShuffleStep || plan.step() instanceof BroadcastStep) {
      return apply(plan.input(0));
    }
    Plan placed = plan.mapInputs(this::apply);
    if (placed.step() instanceof JoinStep) {
      return new JoinPlacement(options, threads, partitions).place(placed);
    }
    if (!(placed.step() instanceof UnaryStep step)
        || step.requires().isMetBy(placed.input(0).partitioning())) {
      return placed;
    }
    Plan last = step.inTwoPhases(placed).orElse(placed);
    Distribution need = ((UnaryStep) last.step()).requires();
    Plan input = last.input(0);
    // Ranges need a sample first, which a small sort does not repay.
    boolean small =
        need instanceof Distribution.Ordered
            && input.rows() < (double) BATCHES_A_PARTITION * options.settings().batchRows();
    return last.withInput(
        0, input.then(new ShuffleStep(need.partitioning(small ? 1 : partitions))));
  }

  private static int powerOfTwo(double atLeast) {
    int count = (int) Math.ceil(Math.min(MOST_PARTITIONS, Math.max(1, atLeast)));
    return Integer.highestOneBit(2 * count - 1);
  }
}
