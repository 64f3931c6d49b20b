package quern.execution.plan;

import java.util.List;
import java.util.Optional;
import quern.execution.ExecContext;
import quern.execution.rowwise.LimitOperator;
import quern.execution.sort.SortKey;
import quern.execution.sort.TopNOperator;
import quern.execution.vector.Batch;
import quern.rdd.CloseableIterator;
import quern.rdd.Variation;

/** Skips {@code offset} rows and gives up to {@code count}: the first by {@code keys}, if any. */
public record LimitStep(List<SortKey> keys, long offset, long count, Scope scope)
    implements UnaryStep {
  /** For more rows than this, a full sort in parallel is quicker than one merge of the best. */
  public static final long LARGEST_TOP_N = 1 << 16;

  /** Which rows are counted. */
  public enum Scope {
    /** All, which may be limited in each partition first. */
    WHOLE,
    /** Those of each partition. */
    PARTITION,
    /** All, each partition having been limited. */
    MERGE,
    /** All, by the reader of the result, so that later partitions need never run. */
    RESULT
  }

  public LimitStep in(Scope other) {
    return new LimitStep(keys, offset, count, other);
  }

  /** The number of rows that it needs to see. */
  public long end() {
    return count > Long.MAX_VALUE - offset ? Long.MAX_VALUE : offset + count;
  }

  @Override
  public String describe(Plan plan) {
    return (keys.isEmpty() ? "Limit" : "TopN")
        + (count == Long.MAX_VALUE ? " all" : " " + count)
        + (offset == 0 ? "" : " after " + offset)
        + (scope == Scope.PARTITION ? " a partition" : "")
        + (keys.isEmpty() ? "" : " by " + plan.orderText(keys));
  }

  @Override
  public Distribution requires() {
    return scope == Scope.WHOLE || scope == Scope.MERGE ? Distribution.SINGLE : Distribution.ANY;
  }

  @Override
  public Optional<Plan> inTwoPhases(Plan plan) {
    if (scope != Scope.WHOLE) {
      return Optional.empty();
    }
    Plan partial = plan.withStep(new LimitStep(keys, 0, end(), Scope.PARTITION));
    return Optional.of(partial.then(in(Scope.MERGE)));
  }

  @Override
  public boolean combinesRows() {
    return true;
  }

  @Override
  public Variation variation() {
    // Among ties, which rows are kept depends on the spills.
    return keys.isEmpty() ? Variation.FOLLOWS_ORDER : Variation.RANDOM;
  }

  @Override
  public CloseableIterator<Batch> open(CloseableIterator<Batch> input, ExecContext context) {
    if (scope == Scope.RESULT) {
      return new LimitOperator(input, 0, end(), context);
    }
    return new LimitOperator(
        keys.isEmpty() ? input : new TopNOperator(input, keys, end(), context),
        offset,
        count,
        context);
  }
}
