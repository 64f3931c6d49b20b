package quern.rdd;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** A partition reads its keys from every partition of the parent, which is a stage of its own. */
public final class ShuffleDependency<K, V> implements Dependency<Pair<K, V>> {
  private static final long serialVersionUID = 1L;

  private final int id;
  private final Rdd<Pair<K, V>> parent;
  private final Partitioner partitioner;
  private final @Nullable ShuffleSerializer<V> serializer;
  private final @Nullable SerializableBiFunction<V, V, V> combiner;
  private final @Nullable SerializableComparator<? super K> keyOrdering;

  /** A shuffle of ordinary objects, which Kryo copies. */
  public ShuffleDependency(Rdd<Pair<K, V>> parent, Partitioner partitioner) {
    this(parent, partitioner, null, null, null);
  }

  /** A shuffle of reference-counted values. */
  public ShuffleDependency(
      Rdd<Pair<K, V>> parent, Partitioner partitioner, ShuffleSerializer<V> serializer) {
    this(parent, partitioner, serializer, null, null);
  }

  private ShuffleDependency(
      Rdd<Pair<K, V>> parent,
      Partitioner partitioner,
      @Nullable ShuffleSerializer<V> serializer,
      @Nullable SerializableBiFunction<V, V, V> combiner,
      @Nullable SerializableComparator<? super K> keyOrdering) {
    this.id = parent.context().newShuffleId();
    this.parent = parent;
    this.partitioner = partitioner;
    this.serializer = serializer;
    this.combiner = combiner;
    this.keyOrdering = keyOrdering;
  }

  /** A shuffle that merges the values of a key into one, on the map side and again after it. */
  public static <K, V> ShuffleDependency<K, V> combining(
      Rdd<Pair<K, V>> parent, Partitioner partitioner, SerializableBiFunction<V, V, V> combiner) {
    return new ShuffleDependency<>(parent, partitioner, null, combiner, null);
  }

  /** A shuffle whose readers get their records in key order. */
  public static <K, V> ShuffleDependency<K, V> sorting(
      Rdd<Pair<K, V>> parent, Partitioner partitioner, SerializableComparator<? super K> ordering) {
    return new ShuffleDependency<>(parent, partitioner, null, null, ordering);
  }

  /** Unique within the context. */
  public int id() {
    return id;
  }

  @Override
  public Rdd<Pair<K, V>> rdd() {
    return parent;
  }

  public Partitioner partitioner() {
    return partitioner;
  }

  /** Empty where Kryo copies the records. */
  public Optional<ShuffleSerializer<V>> serializer() {
    return Optional.ofNullable(serializer);
  }

  /** The records that a map task writes, given those of its partition. */
  public CloseableIterator<Pair<K, V>> prepareMapOutput(CloseableIterator<Pair<K, V>> records) {
    return combine(records);
  }

  /** The records that a reader sees, given those that it fetched. */
  CloseableIterator<Pair<K, V>> finishRead(CloseableIterator<Pair<K, V>> fetched) {
    CloseableIterator<Pair<K, V>> combined = combine(fetched);
    if (keyOrdering == null) {
      return combined;
    }
    List<Pair<K, V>> records = combined.toList();
    records.sort(Comparator.comparing(Pair::key, keyOrdering));
    return CloseableIterator.of(records);
  }

  private CloseableIterator<Pair<K, V>> combine(CloseableIterator<Pair<K, V>> records) {
    if (combiner == null) {
      return records;
    }
    // Whole pairs are kept, since Map.merge cannot hold a null value.
    Map<K, Pair<K, V>> merged = new LinkedHashMap<>();
    BinaryOperator<Pair<K, V>> merge =
        (a, b) -> new Pair<>(a.key(), combiner.apply(a.value(), b.value()));
    try (records) {
      records.forEachRemaining(record -> merged.merge(record.key(), record, merge));
    }
    return CloseableIterator.of(merged.values());
  }
}
