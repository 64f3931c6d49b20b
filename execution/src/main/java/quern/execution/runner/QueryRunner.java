package quern.execution.runner;

import quern.execution.QueryContext;
import quern.execution.memory.Arena;
import quern.execution.memory.BufferPool;
import quern.execution.plan.LimitStep;
import quern.execution.plan.Plan;
import quern.execution.rowwise.LimitOperator;
import quern.execution.vector.Batch;
import quern.rdd.Cancellation;
import quern.rdd.CloseableIterator;
import quern.rdd.Rdd;
import quern.rdd.RddContext;
import quern.rdd.TaskContext;

/** Runs physical plans on a session's threads and memory. Thread-safe. */
public final class QueryRunner {
  private final RddContext context;
  private final BufferPool pool;

  public QueryRunner(RddContext context, BufferPool pool) {
    this.context = context;
    this.pool = pool;
  }

  /** The plan that {@link #run} would start from, with its shuffles, broadcasts and filters. */
  public Plan explain(Plan plan, RunOptions options) {
    Plan root = limitedByReader(plan);
    Plan placed = Placement.forQuery(root, options, context.threads()).apply(root);
    return options.runtimeFilters() ? RuntimeFilters.preview(placed) : placed;
  }

  /** Runs all stages but the last, which runs as the result is read. */
  public QueryResult run(Plan plan, RunOptions options, Cancellation cancellation) {
    Arena arena = pool.newArena();
    QueryContext query = new QueryContext(options.settings(), arena);
    TaskContext driver = TaskContext.standalone(context.memory(), cancellation);
    query.onClose(driver::close);
    try {
      Plan root = limitedByReader(plan);
      Placement placement = Placement.forQuery(root, options, context.threads());
      Plan last = new Stages(context, query, options, placement, driver, cancellation).run(root);
      Rdd<Batch> rdd = last.toRdd(context, query);
      CloseableIterator<Batch> batches = context.stream(rdd, cancellation, Batch::close);
      if (last.step() instanceof LimitStep limit && limit.scope() == LimitStep.Scope.RESULT) {
        batches = new LimitOperator(batches, limit.offset(), limit.count(), query.open(driver));
      }
      return new QueryResult(last, rdd, batches, query, arena);
    } catch (RuntimeException | Error e) {
      try (arena;
          query) {
        throw e;
      }
    }
  }

  private static Plan limitedByReader(Plan plan) {
    return plan.step() instanceof LimitStep limit && limit.keys().isEmpty()
        ? plan.withStep(limit.in(LimitStep.Scope.RESULT))
        : plan;
  }
}
