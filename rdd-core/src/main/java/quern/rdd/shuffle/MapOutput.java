package quern.rdd.shuffle;

import java.util.function.Supplier;
import quern.rdd.CloseableIterator;
import quern.rdd.Pair;

/**
 * What one map task wrote, by reduce partition. One thread adds the records and calls {@link
 * #finish}; then any may read, until it is released.
 */
abstract class MapOutput<K, V> {
  final long[] bytes;
  final long[] rows;

  MapOutput(int reducers) {
    bytes = new long[reducers];
    rows = new long[reducers];
  }

  abstract void add(int reducer, Pair<K, V> record);

  void finish() {}

  /** The records for {@code reducer}. The iterator stays valid after {@link #release}. */
  abstract CloseableIterator<Pair<K, V>> read(int reducer, Supplier<KryoCodec> codec);

  abstract void release();
}
