package quern.execution.window;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import quern.execution.ExecContext;
import quern.execution.Operator;
import quern.execution.sort.Bisection;
import quern.execution.spill.Spool;
import quern.execution.vector.Batch;
import quern.execution.vector.Gather;
import quern.execution.vector.Vector;
import quern.rdd.CloseableIterator;

/**
 * Runs windows on a few batches at a time where a key of all their partitions only ever rises, so
 * that their tables and sorts stay in the cache. It holds the rows until it is sure of that.
 */
final class RisingChunks extends Operator {
  private static final int BATCHES_A_CHUNK = 4;
  private static final int NONE = -1;

  private final CloseableIterator<Batch> input;
  private final List<Integer> keys;
  private final UnaryOperator<CloseableIterator<Batch>> windows;
  private final Spool held;

  /** The held batches that start with a new key, and a chunk. */
  private final List<Integer> chunkStarts = new ArrayList<>(List.of(0));

  private long chunkRows;
  private long lastKey = Long.MIN_VALUE;
  private @Nullable CloseableIterator<Batch> output;

  RisingChunks(
      CloseableIterator<Batch> input,
      List<Integer> keys,
      UnaryOperator<CloseableIterator<Batch>> windows,
      ExecContext context) {
    super(context);
    this.input = input;
    this.keys = keys;
    this.windows = windows;
    this.held = new Spool(context);
  }

  @Override
  protected @Nullable Batch produce() {
    if (output == null) {
      output = start();
    }
    return nextOf(output);
  }

  @Override
  protected void release() {
    if (output != null) {
      output.close();
    }
    input.close();
    held.close();
  }

  private CloseableIterator<Batch> start() {
    int key = NONE;
    while (input.hasNext()) {
      Batch batch = input.next();
      if (key == NONE) {
        key =
            keys.stream().filter(column -> promises(batch.column(column))).findFirst().orElse(NONE);
      }
      if (key == NONE || !rises(batch.column(key))) {
        held.add(batch);
        return windows.apply(
            CloseableIterator.of(List.of(held.drain(), input)).flatMap(part -> part));
      }
      hold(batch, key);
    }
    chunkStarts.add(held.size());
    return CloseableIterator.of(IntStream.range(1, chunkStarts.size()).iterator())
        .flatMap(end -> windows.apply(held.drain(chunkStarts.get(end - 1), chunkStarts.get(end))));
  }

  private boolean promises(Vector key) {
    return key.layout().isInteger() && key.getLong(0) < key.getLong(key.length() - 1) && rises(key);
  }

  private boolean rises(Vector key) {
    long previous = lastKey;
    for (int row = 0; row < key.length(); row++) {
      long value = key.getLong(row);
      if (value < previous) {
        return false;
      }
      previous = value;
    }
    return !key.mayHaveNulls();
  }

  private void hold(Batch batch, int key) {
    Vector values = batch.column(key);
    long previous = lastKey;
    int cut =
        chunkRows < (long) BATCHES_A_CHUNK * context.batchRows()
            ? batch.rows()
            : Bisection.first(0, batch.rows(), row -> values.getLong(row) > previous);
    lastKey = values.getLong(batch.rows() - 1);
    try (batch) {
      if (cut > 0) {
        held.add(Gather.range(batch, 0, cut, context.allocator()));
        chunkRows += cut;
      }
      if (cut < batch.rows()) {
        chunkStarts.add(held.size());
        held.add(Gather.range(batch, cut, batch.rows() - cut, context.allocator()));
        chunkRows = (long) batch.rows() - cut;
      }
    }
  }
}
