package quern.execution.window;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.execution.ExecContext;
import quern.execution.Operator;
import quern.execution.sort.SortKey;
import quern.execution.sort.SortedRows;
import quern.execution.vector.Batch;
import quern.execution.vector.Gather;
import quern.execution.vector.IntVectors;
import quern.execution.vector.Vector;
import quern.rdd.CloseableIterator;
import quern.rdd.memory.Reservation;

/**
 * Sorts its input by partition and order, then works through it a {@link Slab} at a time: enough
 * whole partitions to fill a batch, which is small enough to stay in the cache.
 */
final class SortedWindow extends Operator {
  /** About what the arrays of one call take for each row of a slab. */
  private static final int WORKING_BYTES = 32;

  private final CloseableIterator<Batch> input;
  private final Pass pass;
  private List<SortKey> partitionKeys = List.of();
  private int[] inputColumns = {};
  private @Nullable SortedRows sorted;
  private int evaluated;
  private @Nullable Batch output;
  private int emitted;

  SortedWindow(CloseableIterator<Batch> input, Pass pass, ExecContext context) {
    super(context);
    this.input = input;
    this.pass = pass;
  }

  @Override
  protected @Nullable Batch produce() {
    if (sorted == null) {
      if (!input.hasNext()) {
        return null;
      }
      sorted = sort(input.toList());
    }
    if (output == null) {
      if (evaluated == sorted.size()) {
        return null;
      }
      output = evaluateNextSlab(sorted);
      emitted = 0;
    }
    // A slab is usually a little longer than a batch, and then goes out whole, without a copy.
    int left = output.rows() - emitted;
    int count = left / 2 < context.batchRows() ? left : context.batchRows();
    Batch batch = Gather.range(output, emitted, count, context.allocator());
    emitted += count;
    if (count == left) {
      output.close();
      output = null;
    }
    return batch;
  }

  /** Fixed-width partition keys are sorted as they are; others are first hashed to a number. */
  private SortedRows sort(List<Batch> batches) {
    int[] partition = pass.partitionColumns();
    Batch first = batches.get(0);
    inputColumns = Gather.sequence(0, first.width());
    if (Arrays.stream(first.columns(partition)).allMatch(key -> key.layout().isFixedWidth())) {
      partitionKeys = pass.partition().stream().map(SortKey::ascending).toList();
    } else {
      partitionKeys = List.of(SortKey.ascending(first.width()));
      try (Grouper grouper = new Grouper(context)) {
        batches.replaceAll(batch -> withGroups(batch, grouper, partition));
      }
    }
    List<SortKey> keys = new ArrayList<>(partitionKeys);
    keys.addAll(pass.order());
    return new SortedRows(batches, keys, context);
  }

  private Batch withGroups(Batch batch, Grouper grouper, int[] partition) {
    context.checkCancelled();
    try (batch) {
      int[] groups = grouper.assign(batch.columns(partition), batch.rows());
      return batch.append(IntVectors.of(groups, context.allocator()));
    }
  }

  private Batch evaluateNextSlab(SortedRows rows) {
    int from = evaluated;
    evaluated = partitionEnd(rows, from + Math.min(context.batchRows(), rows.size() - from) - 1);
    try (Reservation working = context.task().memory().reserve("a window partition");
        Batch batch = rows.range(from, evaluated - from);
        Batch original = batch.select(inputColumns)) {
      working.grow((long) WORKING_BYTES * batch.rows());
      Slab slab = new Slab(batch, partitionKeys);
      Vector[] results = new Vector[pass.items().size()];
      Arrays.setAll(results, i -> WindowEvaluator.evaluate(pass.items().get(i), slab, context));
      return original.append(results);
    }
  }

  /** The first place after {@code member} that is in another partition. */
  private int partitionEnd(SortedRows rows, int member) {
    int low = member + 1;
    int high = rows.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (rows.compare(partitionKeys, member, middle) == 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  @Override
  protected void release() {
    input.close();
    if (sorted != null) {
      sorted.close();
    }
    if (output != null) {
      output.close();
    }
  }
}
