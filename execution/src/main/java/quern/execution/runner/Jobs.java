package quern.execution.runner;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;
import quern.execution.ExecContext;
import quern.execution.QueryContext;
import quern.execution.join.Parallel;
import quern.execution.plan.FinishedStep;
import quern.execution.plan.Partitioning;
import quern.execution.plan.Plan;
import quern.execution.plan.ShuffleStep;
import quern.execution.plan.Step;
import quern.execution.shuffle.BatchPartitioner;
import quern.execution.shuffle.BatchShuffle;
import quern.execution.shuffle.Router;
import quern.execution.sort.RangeBounds;
import quern.execution.vector.Batch;
import quern.execution.vector.Gather;
import quern.rdd.Cancellation;
import quern.rdd.CloseableIterator;
import quern.rdd.PartitionFunction;
import quern.rdd.Rdd;
import quern.rdd.RddContext;
import quern.rdd.ShuffleDependency;
import quern.rdd.ShuffleStatistics;

/** Runs the jobs that finish a query's stages. */
final class Jobs implements Parallel {
  private static final int SAMPLES_A_PARTITION = 64;

  private final RddContext context;
  private final QueryContext query;
  private final Cancellation cancellation;

  Jobs(RddContext context, QueryContext query, Cancellation cancellation) {
    this.context = context;
    this.query = query;
    this.cancellation = cancellation;
  }

  /** Computes a plan and holds its partitions as they are. */
  Plan keep(Plan plan, boolean reread) {
    return finish(plan, BatchShuffle.keep(plan.toRdd(context, query), plan.types(), query), reread);
  }

  /** Runs the map side of a {@link ShuffleStep}. One by ranges needs its input finished. */
  Plan shuffle(Plan plan) {
    Partitioning target = plan.partitioning();
    Rdd<Batch> input = plan.input(0).toRdd(context, query);
    if (target.isSingle()) {
      return finish(plan, BatchShuffle.gather(input, plan.types(), query), false);
    }
    BatchPartitioner hashes = target.partitioner(plan.schema());
    Router router =
        hashes != null
            ? hashes.byColumns(target.columns().stream().mapToInt(Integer::intValue).toArray())
            : byRanges(input, plan.input(0).rows(), target);
    BatchPartitioner partitioner =
        hashes != null ? hashes : new BatchPartitioner(target.count(), List.of());
    return finish(
        plan, BatchShuffle.scatter(input, plan.types(), partitioner, router, query), false);
  }

  /** The batches of a finished plan, which the caller closes. */
  List<Batch> collect(Plan finished) {
    return collect(finished.toRdd(context, query), (task, batches) -> batches.toList());
  }

  /** Frees the finished stages that only {@code plan} read. Lineage could compute them again. */
  void dropInputs(Plan plan) {
    for (Plan node : plan.nodes()) {
      if (node.step() instanceof FinishedStep finished && !finished.reread()) {
        context.dropShuffle(finished.shuffle());
      }
    }
  }

  @Override
  public int threads() {
    return context.threads();
  }

  @Override
  public void run(int parts, IntConsumer part) {
    if (parts < 2 || threads() < 2) {
      Parallel.SERIAL.run(parts, part);
      return;
    }
    context.runJob(
        context.parallelize(List.of(), parts),
        (task, none) -> {
          part.accept(task.partitionIndex());
          return true;
        },
        cancellation);
  }

  private Plan finish(Plan plan, ShuffleDependency<Integer, Batch> shuffle, boolean reread) {
    ShuffleStatistics sizes = context.runMapStage(shuffle, cancellation);
    dropInputs(plan);
    Step finished =
        new FinishedStep(plan, shuffle, sizes.numPartitions(), sizes.totalBytes(), reread);
    return new Plan(finished, List.of(), plan.schema(), (double) sizes.totalRows());
  }

  private Router byRanges(Rdd<Batch> input, double rows, Partitioning target) {
    double share = Math.min(1, (double) SAMPLES_A_PARTITION * target.count() / rows);
    QueryContext shared = query;
    List<Batch> samples =
        collect(input, (task, batches) -> sample(batches, share, shared.open(task)));
    RangeBounds bounds = new RangeBounds(samples, target.ranges(), target.count());
    samples.forEach(Batch::close);
    return bounds::assign;
  }

  private List<Batch> collect(Rdd<Batch> rdd, PartitionFunction<Batch, List<Batch>> reader) {
    return context.runJob(rdd, reader, cancellation).stream().flatMap(List::stream).toList();
  }

  private static List<Batch> sample(
      CloseableIterator<Batch> batches, double share, ExecContext context) {
    SplittableRandom random = new SplittableRandom(context.task().partitionIndex());
    return batches
        .map(
            batch -> {
              try (batch) {
                int[] rows =
                    random
                        .ints((long) (batch.rows() * share + random.nextDouble()), 0, batch.rows())
                        .toArray();
                return Gather.rows(batch, rows, rows.length, context.allocator());
              }
            })
        .toList();
  }
}
