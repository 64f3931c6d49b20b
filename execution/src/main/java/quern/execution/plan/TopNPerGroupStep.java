package quern.execution.plan;

import java.util.List;
import quern.execution.ExecContext;
import quern.execution.sort.SortKey;
import quern.execution.vector.Batch;
import quern.execution.window.TopNPerGroupOperator;
import quern.rdd.CloseableIterator;
import quern.rdd.Variation;

/** Drops rows whose rank, or dense rank, in their group is sure to be over {@code n}. */
public record TopNPerGroupStep(List<Integer> groups, List<SortKey> order, boolean dense, long n)
    implements UnaryStep {
  @Override
  public String describe(Plan plan) {
    return "TopNPerGroup "
        + n
        + " by "
        + plan.orderText(order)
        + (groups.isEmpty() ? "" : " for each " + plan.names(groups));
  }

  @Override
  public boolean combinesRows() {
    return true;
  }

  @Override
  public boolean isIndependentBy(int inputColumn) {
    return groups.contains(inputColumn);
  }

  @Override
  public Variation variation() {
    // The rows that it may or may not keep are dropped later.
    return Variation.REORDERS;
  }

  @Override
  public CloseableIterator<Batch> open(CloseableIterator<Batch> input, ExecContext context) {
    return new TopNPerGroupOperator(input, groups, order, dense, n, context);
  }
}
