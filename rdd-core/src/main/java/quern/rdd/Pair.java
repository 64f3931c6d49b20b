package quern.rdd;

import java.io.Serializable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A key and its value, either of which may be null. It stands in for Scala's {@code Tuple2}. */
@SuppressWarnings("MemberName") // Spark programs read the fields by these names.
public final class Pair<K, V> implements Serializable {
  private static final long serialVersionUID = 1L;

  public final K _1;
  public final V _2;

  public Pair(K key, V value) {
    this._1 = key;
    this._2 = value;
  }

  public static <K, V> Pair<K, V> of(K key, V value) {
    return new Pair<>(key, value);
  }

  public K key() {
    return _1;
  }

  public V value() {
    return _2;
  }

  /** The key. */
  public K _1() {
    return _1;
  }

  /** The value. */
  public V _2() {
    return _2;
  }

  public Pair<V, K> swap() {
    return new Pair<>(_2, _1);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Pair<?, ?> that
        && Objects.equals(_1, that._1)
        && Objects.equals(_2, that._2);
  }

  @Override
  public int hashCode() {
    return Keys.mix(Objects.hashCode(_1), Objects.hashCode(_2));
  }

  @Override
  public String toString() {
    return "(" + _1 + "," + _2 + ")";
  }
}
