package quern.execution.sort;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.execution.vector.Batch;

/**
 * Cuts an ordering into ranges of about equal size. Partition i holds the rows after bound {@code i
 * - 1}, up to and including bound i, so equal keys stay together. Immutable, and equal by value.
 */
public final class RangeBounds implements Serializable {
  private static final long serialVersionUID = 1L;

  private final List<SortKey> keys;
  private final int partitions;
  private final long[] prefixes;
  private final byte[][] bounds;

  private record Sample(long prefix, byte[] key) {}

  /**
   * Takes its bounds from {@code samples}, which it borrows, and which have the columns of the rows
   * to come. With few distinct samples, some of the partitions stay empty.
   */
  public RangeBounds(List<Batch> samples, List<SortKey> keys, int partitions) {
    this.keys = List.copyOf(keys);
    this.partitions = partitions;
    List<Sample> sorted = new ArrayList<>();
    KeyEncoder encoder = new KeyEncoder();
    for (Batch batch : samples) {
      long[] words = prefixesOf(batch);
      for (int row = 0; row < batch.rows(); row++) {
        encoder.encode(batch, row, keys);
        sorted.add(new Sample(words[row], encoder.toArray()));
      }
    }
    sorted.sort(Comparator.comparing(Sample::key, Arrays::compareUnsigned));
    this.prefixes = new long[sorted.isEmpty() ? 0 : partitions - 1];
    this.bounds = new byte[prefixes.length][];
    for (int i = 0; i < bounds.length; i++) {
      Sample bound = sorted.get((int) (((i + 1L) * sorted.size() - 1) / partitions));
      prefixes[i] = bound.prefix();
      bounds[i] = bound.key();
    }
  }

  public int partitions() {
    return partitions;
  }

  /** Fills {@code targets} with the partition of each row. */
  public void assign(Batch batch, int[] targets) {
    long[] words = prefixesOf(batch);
    KeyEncoder encoder = new KeyEncoder();
    for (int row = 0; row < batch.rows(); row++) {
      boolean encoded = false;
      int low = 0;
      int high = bounds.length;
      while (low < high) {
        int middle = (low + high) >>> 1;
        int order = Long.compare(words[row], prefixes[middle]);
        if (order == 0) {
          if (!encoded) {
            encoder.encode(batch, row, keys);
            encoded = true;
          }
          order = encoder.compareWith(bounds[middle]);
        }
        low = order > 0 ? middle + 1 : low;
        high = order > 0 ? high : middle;
      }
      targets[row] = low;
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RangeBounds that
        && partitions == that.partitions
        && keys.equals(that.keys)
        && Arrays.deepEquals(bounds, that.bounds);
  }

  @Override
  public int hashCode() {
    return Arrays.deepHashCode(bounds);
  }

  private long[] prefixesOf(Batch batch) {
    long[] words = new long[batch.rows()];
    SortWords.fillPrefixes(batch, keys.get(0), words);
    return words;
  }
}
