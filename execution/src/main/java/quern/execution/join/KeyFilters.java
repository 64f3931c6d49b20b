package quern.execution.join;

import quern.execution.source.KeyFilter;
import quern.execution.vector.Vector;

/** Makes the filter that a join hands to the scans on its other side. */
public final class KeyFilters {
  private KeyFilters() {}

  /** An exact bitmap of {@code keys} where that is small, and otherwise a Bloom filter. */
  public static KeyFilter of(Vector keys, Parallel threads) {
    Parallel parallel = threads.forRows(keys.length());
    KeyRange range = KeyRange.of(keys, parallel);
    KeyBitmap bitmap = KeyBitmap.of(keys, range, parallel);
    return bitmap != null ? bitmap : new BloomFilter(keys, range, parallel);
  }
}
