package quern.execution.shuffle;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import quern.execution.ExecContext;
import quern.execution.type.DataType;
import quern.execution.vector.Batch;
import quern.execution.vector.BatchBuilder;
import quern.execution.vector.Footprint;
import quern.rdd.CloseableIterator;
import quern.rdd.Pair;

/**
 * Sorts rows into flat batches, each for one partition. It reads ahead until a batch for each would
 * be about full, so that every output is allocated once, at its exact size.
 */
public final class Scatter implements CloseableIterator<Pair<Integer, Batch>> {
  private static final int MOST_HELD_ROWS = 1 << 18;
  private static final long MOST_HELD_BYTES = 16 << 20;

  private final CloseableIterator<Batch> input;
  private final List<DataType> types;
  private final Router router;
  private final int partitions;
  private final ExecContext context;
  private final ArrayDeque<Pair<Integer, Batch>> ready = new ArrayDeque<>();
  private final List<Routed> held = new ArrayList<>();
  private int[] targets = {};

  /** The rows of partition {@code p} are {@code rows[starts[p]..starts[p + 1])}. */
  private record Routed(Batch batch, int[] rows, int[] starts) {}

  public Scatter(
      CloseableIterator<Batch> input,
      List<DataType> types,
      Router router,
      int partitions,
      ExecContext context) {
    this.input = input;
    this.types = types;
    this.router = router;
    this.partitions = partitions;
    this.context = context;
  }

  @Override
  public boolean hasNext() {
    if (ready.isEmpty() && input.hasNext()) {
      readAhead();
      List<Routed> taken = List.copyOf(held);
      held.clear();
      copy(taken);
    }
    return !ready.isEmpty();
  }

  @Override
  public Pair<Integer, Batch> next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return ready.remove();
  }

  @Override
  public void close() {
    ready.forEach(pair -> pair.value().close());
    ready.clear();
    held.forEach(routed -> routed.batch().close());
    held.clear();
    input.close();
  }

  private void readAhead() {
    long rowsLeft = Math.min(MOST_HELD_ROWS, (long) partitions * context.batchRows());
    long bytesLeft = Math.min(MOST_HELD_BYTES, context.task().memory().fairShare() / 12 + 1);

    while (rowsLeft > 0 && bytesLeft > 0 && input.hasNext()) {
      Batch batch = input.next();
      held.add(route(batch));
      // A small batch may keep the strings of a whole one alive, so it counts for more.
      rowsLeft -= Math.max(batch.rows(), context.batchRows() / 4);
      bytesLeft -= Math.max(batch.retainedBytes(), Footprint.flatBytes(batch));
    }
  }

  private Routed route(Batch batch) {
    if (targets.length < batch.rows()) {
      targets = new int[batch.rows()];
    }
    router.route(batch, targets, context.allocator());
    int[] rows = new int[batch.rows()];
    int[] starts = new int[partitions + 2];
    for (int row = 0; row < rows.length; row++) {
      starts[targets[row] + 2]++;
    }
    for (int partition = 2; partition < starts.length; partition++) {
      starts[partition] += starts[partition - 1];
    }
    for (int row = 0; row < rows.length; row++) {
      rows[starts[targets[row] + 1]++] = row;
    }
    return new Routed(batch, rows, starts);
  }

  private void copy(List<Routed> held) {
    BatchBuilder[] builders = new BatchBuilder[partitions];
    for (Routed routed : held) {
      for (int partition = 0; partition < partitions; partition++) {
        int count = rowsFor(partition, routed);
        if (count > 0) {
          if (builders[partition] == null) {
            builders[partition] =
                new BatchBuilder(types, rowsFor(partition, held), context.allocator());
          }
          builders[partition].appendRows(
              routed.batch(), routed.rows(), routed.starts()[partition], count);
        }
      }
      routed.batch().close();
    }
    for (int partition = 0; partition < partitions; partition++) {
      if (builders[partition] != null) {
        ready.add(new Pair<>(partition, builders[partition].build()));
      }
    }
  }

  private static int rowsFor(int partition, List<Routed> held) {
    int rows = 0;
    for (Routed routed : held) {
      rows += rowsFor(partition, routed);
    }
    return rows;
  }

  private static int rowsFor(int partition, Routed routed) {
    return routed.starts()[partition + 1] - routed.starts()[partition];
  }
}
