package quern.rdd.shuffle;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Supplier;
import quern.rdd.CloseableIterator;
import quern.rdd.Pair;
import quern.rdd.ShuffleSerializer;

/** Holds reference-counted values as they are. */
final class SharedMapOutput<K, V> extends MapOutput<K, V> {
  private final ShuffleSerializer<V> serializer;
  private final Map<Integer, List<Pair<K, V>>> blocks = new HashMap<>();

  SharedMapOutput(int reducers, ShuffleSerializer<V> serializer) {
    super(reducers);
    this.serializer = serializer;
  }

  @Override
  void add(int reducer, Pair<K, V> record) {
    blocks.computeIfAbsent(reducer, r -> new ArrayList<>()).add(record);
    bytes[reducer] += serializer.sizeInBytes(record.value());
    rows[reducer] += serializer.rowCount(record.value());
  }

  @Override
  CloseableIterator<Pair<K, V>> read(int reducer, Supplier<KryoCodec> codec) {
    Queue<Pair<K, V>> retained = new ArrayDeque<>();
    for (Pair<K, V> record : blocks.getOrDefault(reducer, List.of())) {
      retained.add(new Pair<>(record.key(), serializer.retain(record.value())));
    }
    return new CloseableIterator<>() {
      @Override
      public boolean hasNext() {
        return !retained.isEmpty();
      }

      @Override
      public Pair<K, V> next() {
        return retained.remove();
      }

      @Override
      public void close() {
        forEachRemaining(record -> serializer.release(record.value()));
      }
    };
  }

  @Override
  void release() {
    blocks.values().forEach(block -> block.forEach(record -> serializer.release(record.value())));
    blocks.clear();
  }
}
