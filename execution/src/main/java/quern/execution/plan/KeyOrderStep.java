package quern.execution.plan;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import quern.execution.ExecContext;
import quern.execution.rowwise.KeyOrderOperator;
import quern.execution.vector.Batch;
import quern.rdd.CloseableIterator;
import quern.rdd.CollectionAccumulator;

/** Watches whether some columns are a rising key, as the ids in many files are. */
public record KeyOrderStep(List<Integer> columns, CollectionAccumulator<KeyOrderOperator.Run> runs)
    implements UnaryStep {
  @Override
  public String describe(Plan plan) {
    return "CheckOrder " + plan.names(columns);
  }

  /** Whether the runs cover all {@code rows} that passed, and no key is in two of them. */
  public boolean provesUnique(long rows) {
    List<KeyOrderOperator.Run> sorted =
        runs.value().stream()
            .sorted(Comparator.comparing(KeyOrderOperator.Run::first, Arrays::compare))
            .toList();
    return sorted.stream().mapToLong(KeyOrderOperator.Run::rows).sum() == rows
        && IntStream.range(1, sorted.size())
            .allMatch(i -> Arrays.compare(sorted.get(i - 1).last(), sorted.get(i).first()) < 0);
  }

  @Override
  public CloseableIterator<Batch> open(CloseableIterator<Batch> input, ExecContext context) {
    return new KeyOrderOperator(input, columns, runs, context);
  }
}
