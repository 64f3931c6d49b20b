package quern.execution.runner;

import java.util.function.UnaryOperator;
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

  /** An operator works on about this many times the bytes of its input, in half a task's memory. */
  private static final int PARTITIONS_A_TASK = 8;

  /** Each partition costs every map task a batch, of at least about this size. */
  private static final int SMALLEST_BATCH_BYTES = 32 << 10;

  private final RunOptions options;
  private final Resources resources;

  /** The same for all of a query's shuffles, so that their outputs fit one another. */
  private final int partitions;

  /**
   * What the session has to run a query with.
   *
   * @param taskBytes a task's part of the memory while all threads are busy
   * @param broadcastBytes the most memory that broadcast tables may take
   */
  record Resources(int threads, long taskBytes, long broadcastBytes) {}

  private Placement(RunOptions options, Resources resources, int partitions) {
    this.options = options;
    this.resources = resources;
    this.partitions = partitions;
  }

  /** The pass for one query, with enough partitions for its largest shuffle. */
  static Placement forQuery(Plan plan, RunOptions options, Resources resources) {
    Placement least = new Placement(options, resources, powerOfTwo(2.0 * resources.threads()));
    int most =
        least.apply(plan).nodes().stream()
            .filter(node -> node.step() instanceof ShuffleStep)
            .mapToInt(least::partitionsFor)
            .reduce(least.partitions, Math::max);
    return new Placement(options, resources, most);
  }

  /** The power of two of partitions that suits a plan's rows, so that each fits in memory. */
  int partitionsFor(Plan plan) {
    double batches = plan.rows() / options.settings().batchRows();
    double forCaches = batches / BATCHES_A_PARTITION;
    double forMemory = plan.bytes() * PARTITIONS_A_TASK / resources.taskBytes();
    double affordable = (double) resources.taskBytes() / PARTITIONS_A_TASK / SMALLEST_BATCH_BYTES;
    double forThreads = Math.min(batches, 2.0 * resources.threads());
    return powerOfTwo(Math.max(forThreads, Math.min(affordable, Math.max(forCaches, forMemory))));
  }

  /** What splits skewed partitions. */
  Skew skew() {
    return new Skew(
        resources.threads(), (long) BATCHES_A_PARTITION * options.settings().batchRows());
  }

  Plan apply(Plan plan) {
    return plan.rewrite(this::place);
  }

  private Plan place(Plan plan, UnaryOperator<Plan> below) {
    if (plan.step() instanceof ShuffleStep || plan.step() instanceof BroadcastStep) {
      return below.apply(plan.input(0));
    }
    Plan placed = plan.mapInputs(below);
    if (placed.step() instanceof JoinStep) {
      return new JoinPlacement(options, resources, partitions).place(placed);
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
