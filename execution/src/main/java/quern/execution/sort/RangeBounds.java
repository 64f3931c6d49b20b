package quern.execution.sort;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import quern.execution.memory.Allocator;
import quern.execution.vector.Batch;
import quern.execution.vector.Vector;
import quern.execution.vector.Vectors;

/**
 * Cuts an ordering into ranges of about equal size. Partition i holds the rows after bound {@code i
 * - 1}, up to and including bound i, so equal keys stay together. Immutable, and equal by value.
 */
public final class RangeBounds implements Serializable {
  private static final long serialVersionUID = 1L;

  private final List<SortKey> keys;
  private final int partitions;

  /** For each key, its value in each bound. Empty if there was no sample. */
  private final List<List<@Nullable Object>> bounds = new ArrayList<>();

  private record Sample(Batch batch, int row) {}

  /**
   * Takes its bounds from {@code samples}, which it borrows, and which have the columns of the rows
   * to come. With few distinct samples, some of the partitions stay empty.
   */
  public RangeBounds(List<Batch> samples, List<SortKey> keys, int partitions) {
    this.keys = List.copyOf(keys);
    this.partitions = partitions;
    List<Sample> sorted = new ArrayList<>();
    for (Batch batch : samples) {
      IntStream.range(0, batch.rows()).forEach(row -> sorted.add(new Sample(batch, row)));
    }
    sorted.sort((a, b) -> SortKey.compare(keys, a.batch(), a.row(), b.batch(), b.row()));
    for (SortKey key : sorted.isEmpty() ? List.<SortKey>of() : keys) {
      List<@Nullable Object> values = new ArrayList<>();
      for (long next = 1; next < partitions; next++) {
        Sample bound = sorted.get((int) ((next * sorted.size() - 1) / partitions));
        values.add(Vectors.get(bound.batch().column(key.column()), bound.row()));
      }
      bounds.add(values);
    }
  }

  public int partitions() {
    return partitions;
  }

  /** Fills {@code targets} with the partition of each row. */
  public void assign(Batch batch, int[] targets, Allocator allocator) {
    if (bounds.isEmpty()) {
      Arrays.fill(targets, 0, batch.rows(), 0);
      return;
    }
    Vector[] columns = new Vector[keys.size()];
    List<SortKey> packed = new ArrayList<>();
    for (SortKey key : keys) {
      int index = packed.size();
      columns[index] = Vectors.of(batch.column(key.column()).type(), bounds.get(index), allocator);
      packed.add(key.remap(column -> index));
    }
    try (Batch limits = new Batch(partitions - 1, columns);
        Batch rows = batch.select(keys.stream().mapToInt(SortKey::column).toArray())) {
      search(rows, limits, packed, targets);
    }
  }

  private static void search(Batch rows, Batch limits, List<SortKey> keys, int[] targets) {
    long[] prefixes = SortWords.prefixes(rows, keys.get(0));
    long[] limitPrefixes = SortWords.prefixes(limits, keys.get(0));
    for (int row = 0; row < prefixes.length; row++) {
      int low = 0;
      int high = limitPrefixes.length;
      while (low < high) {
        int middle = (low + high) >>> 1;
        boolean after =
            prefixes[row] == limitPrefixes[middle]
                ? SortKey.compare(keys, rows, row, limits, middle) > 0
                : prefixes[row] > limitPrefixes[middle];
        low = after ? middle + 1 : low;
        high = after ? high : middle;
      }
      targets[row] = low;
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RangeBounds that
        && partitions == that.partitions
        && keys.equals(that.keys)
        && bounds.equals(that.bounds);
  }

  @Override
  public int hashCode() {
    return bounds.hashCode();
  }
}
