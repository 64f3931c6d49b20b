package quern.execution.sort;

import java.util.Arrays;
import java.util.List;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.execution.ExecContext;
import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;
import quern.execution.type.DataType;
import quern.execution.vector.Batch;
import quern.execution.vector.BatchBuilder;
import quern.execution.vector.Gather;
import quern.execution.vector.Vector;
import quern.rdd.memory.Reservation;

/** Many batches as one, with the order of its rows. */
public final class SortedRows implements AutoCloseable {
  private final Batch rows;
  private final int[] order;
  private final Reservation orderMemory;
  private final Allocator allocator;

  /** Takes over {@code batches}, of which there is at least one. */
  public SortedRows(List<Batch> batches, List<SortKey> keys, ExecContext context) {
    this.allocator = context.allocator();
    this.rows = concatenate(batches, context);
    this.orderMemory = context.task().memory().reserve("sorting");
    // The arena frees buffers after a failure, but knows nothing of this.
    context.task().onCompletion(orderMemory::close);
    orderMemory.grow(4L * rows.rows());
    this.order = RowSorter.sort(rows, keys, context);
  }

  public int size() {
    return order.length;
  }

  /** The rows at some places in the order. Their strings and lists refer to all the rows. */
  public Batch range(int from, int count) {
    return Gather.rows(rows, Arrays.copyOfRange(order, from, from + count), count, allocator);
  }

  /** Compares the rows at two places in the order. */
  public int compare(List<SortKey> keys, int first, int second) {
    return SortKey.compare(keys, rows, order[first], rows, order[second]);
  }

  /** Like {@link #range}, but a copy that keeps no other row alive. */
  Batch copy(int from, int count) {
    return copy(rows, order, from, count, allocator);
  }

  /** The rows {@code chosen[from..from + count)}, as a copy that keeps no other row alive. */
  public static Batch copy(Batch source, int[] chosen, int from, int count, Allocator allocator) {
    try (BatchBuilder builder = new BatchBuilder(typesOf(source), count, allocator)) {
      builder.appendRows(source, chosen, from, count);
      return builder.build();
    }
  }

  @Override
  public void close() {
    rows.close();
    orderMemory.close();
  }

  private static Batch concatenate(List<Batch> batches, ExecContext context) {
    if (batches.size() == 1) {
      return batches.get(0);
    }
    long total = batches.stream().mapToLong(Batch::rows).sum();
    if (total > Integer.MAX_VALUE - Buffer.PADDING) {
      throw new QuernException(
          ErrorCode.LIMIT_EXCEEDED, "One task cannot sort " + total + " rows; the limit is 2^31");
    }
    try (BatchBuilder builder =
        new BatchBuilder(typesOf(batches.get(0)), (int) total, context.allocator())) {
      for (Batch batch : batches) {
        context.checkCancelled();
        builder.append(batch);
        batch.close();
      }
      return builder.build();
    }
  }

  private static List<DataType> typesOf(Batch batch) {
    return Arrays.stream(batch.columns()).map(Vector::type).toList();
  }
}
