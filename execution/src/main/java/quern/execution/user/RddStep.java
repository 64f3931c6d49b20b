package quern.execution.user;

import java.util.List;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.execution.QueryContext;
import quern.execution.plan.Plan;
import quern.execution.plan.Step;
import quern.execution.type.DataType;
import quern.execution.vector.Batch;
import quern.rdd.MapPartitionsRdd;
import quern.rdd.Rdd;
import quern.rdd.RddContext;

/** Reads an RDD of rows, partition for partition. */
public record RddStep(Rdd<List<?>> rows) implements Step {
  @Override
  public String describe(Plan plan) {
    return "Scan RDD " + plan.schema().names();
  }

  @Override
  public Rdd<Batch> toRdd(
      Plan plan, List<Rdd<Batch>> parents, RddContext context, QueryContext query) {
    if (!rows.context().equals(context)) {
      throw new QuernException(
          ErrorCode.INVALID_ARGUMENT,
          "The DataFrame's RDD belongs to another session, or was made before `threads` or `memory` changed");
    }
    List<DataType> types = plan.types();
    // The stages above count on a partition, if only an empty one.
    Rdd<List<?>> input = rows.getNumPartitions() == 0 ? context.parallelize(List.of(), 1) : rows;
    return new MapPartitionsRdd<>(
        input, (task, part) -> Rows.toBatches(part, types, query.open(task)), false);
  }
}
