package quern.execution.sort;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.execution.ExecContext;
import quern.execution.Operator;
import quern.execution.vector.Batch;
import quern.rdd.CloseableIterator;

/**
 * Emits the first {@code n} rows that a {@link SortOperator} would, holding about twice that many.
 * Whenever the candidates outgrow that, they are cut back to {@code n}; the last of those becomes
 * the threshold, which most later rows fail on one comparison of words.
 */
public final class TopNOperator extends Operator {
  private static final int FEWEST_SPARE_ROWS = 256;

  private final CloseableIterator<Batch> input;
  private final List<SortKey> keys;
  private final long limit;
  private final List<Batch> candidates = new ArrayList<>();
  private long candidateRows;
  private @Nullable Batch threshold;

  private @Nullable SortedRows sorted;
  private int emitted;

  /** {@code keys} is not empty. */
  public TopNOperator(
      CloseableIterator<Batch> input, List<SortKey> keys, long n, ExecContext context) {
    super(context);
    this.input = input;
    this.keys = keys;
    this.limit = n;
  }

  @Override
  protected @Nullable Batch produce() {
    if (sorted == null) {
      while (limit > 0 && input.hasNext()) {
        try (Batch batch = input.next()) {
          offer(batch);
        }
      }
      if (candidates.isEmpty()) {
        return null;
      }
      sorted = sortCandidates();
    }
    int count = (int) Math.min(context.batchRows(), Math.min(limit, sorted.size()) - emitted);
    emitted += count;
    return count == 0 ? null : sorted.copy(emitted - count, count);
  }

  @Override
  protected void release() {
    input.close();
    candidates.forEach(Batch::close);
    if (threshold != null) {
      threshold.close();
    }
    if (sorted != null) {
      sorted.close();
    }
  }

  private void offer(Batch batch) {
    int[] chosen = new int[batch.rows()];
    int count = threshold == null ? batch.rows() : chooseBefore(threshold, batch, chosen);
    if (count == batch.rows()) {
      candidates.add(batch.retain());
    } else if (count > 0) {
      // A copy, or a few rows of each batch would keep all its strings alive.
      candidates.add(SortedRows.copy(batch, chosen, 0, count, context.allocator()));
    }
    candidateRows += count;
    if (candidateRows - limit >= Math.max(limit, FEWEST_SPARE_ROWS)) {
      cutBack();
    }
  }

  /** A row that ties with the threshold came later, and so loses. */
  private int chooseBefore(Batch bound, Batch batch, int[] chosen) {
    long boundPrefix = SortWords.prefixes(bound, keys.get(0))[0];
    long[] prefixes = SortWords.prefixes(batch, keys.get(0));
    int count = 0;
    for (int row = 0; row < batch.rows(); row++) {
      if (prefixes[row] <= boundPrefix
          && (prefixes[row] < boundPrefix || SortKey.compare(keys, batch, row, bound, 0) < 0)) {
        chosen[count++] = row;
      }
    }
    return count;
  }

  private void cutBack() {
    try (SortedRows rows = sortCandidates()) {
      int kept = (int) limit;
      candidates.add(rows.copy(0, kept));
      candidateRows = kept;
      Batch previous = threshold;
      threshold = rows.copy(kept - 1, 1);
      if (previous != null) {
        previous.close();
      }
    }
  }

  private SortedRows sortCandidates() {
    List<Batch> batches = List.copyOf(candidates);
    candidates.clear();
    return new SortedRows(batches, keys, context);
  }
}
