package quern.execution.plan;

import java.util.List;
import quern.execution.QueryContext;
import quern.execution.shuffle.BatchShuffle;
import quern.execution.type.StructType;
import quern.execution.vector.Batch;
import quern.rdd.Rdd;
import quern.rdd.RddContext;
import quern.rdd.ShuffleDependency;

/**
 * The output of a stage that has run, and is held by its shuffle.
 *
 * @param origin the plan that made it
 * @param partitions the number of partitions to read it as, which divides the shuffle's
 * @param reread whether several stages may read it, so that the first must not drop it
 */
public record FinishedStep(
    Plan origin,
    ShuffleDependency<Integer, Batch> shuffle,
    int partitions,
    long bytes,
    boolean reread)
    implements Step {
  public FinishedStep mergedInto(int fewer) {
    return new FinishedStep(origin, shuffle, fewer, bytes, reread);
  }

  @Override
  public String describe(Plan plan) {
    if (origin.step() instanceof ShuffleStep) {
      return origin.step().describe(origin)
          + (partitions < shuffle.partitioner().numPartitions() ? ", read as " + partitions : "");
    }
    return "Stage";
  }

  @Override
  public List<Plan> shownInputs(Plan plan) {
    return origin.step() instanceof ShuffleStep ? origin.inputs() : List.of(origin);
  }

  @Override
  public Partitioning gives(List<Plan> inputs, StructType schema) {
    return origin.partitioning().withCount(partitions);
  }

  @Override
  public Rdd<Batch> toRdd(
      Plan plan, List<Rdd<Batch>> parents, RddContext context, QueryContext query) {
    return BatchShuffle.read(shuffle, partitions, plan.partitioning().partitioner(plan.schema()));
  }
}
