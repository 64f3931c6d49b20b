package quern.execution.source;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;
import quern.execution.ExecContext;
import quern.execution.vector.Batch;
import quern.rdd.CloseableIterator;

/** A split of a table whose rows are numbered: those from {@code from} up to {@code to}. */
public record RowRange(long from, long to) implements TableSource.Split {
  private static final int SPLITS_A_THREAD = 4;

  /** Cuts {@code rows} into a few even pieces for each thread, of at least {@code fewestRows}. */
  public static List<TableSource.Split> cut(long rows, int threads, long fewestRows) {
    long size = Math.max(fewestRows, rows / ((long) threads * SPLITS_A_THREAD) + 1);
    List<TableSource.Split> splits = new ArrayList<>();
    for (long from = 0; from < rows; from += Math.min(size, rows - from)) {
      splits.add(new RowRange(from, from + Math.min(size, rows - from)));
    }
    return splits;
  }

  /** Makes a batch of each piece of this range, when it is asked for. */
  public CloseableIterator<Batch> batches(ExecContext context, Function<RowRange, Batch> maker) {
    int size = context.batchRows();
    return CloseableIterator.of(
            LongStream.range(0, (to - from + size - 1) / size)
                .mapToObj(
                    piece ->
                        new RowRange(
                            from + piece * size, from + Math.min(to - from, (piece + 1) * size)))
                .iterator())
        .map(maker);
  }

  public int size() {
    return Math.toIntExact(to - from);
  }
}
