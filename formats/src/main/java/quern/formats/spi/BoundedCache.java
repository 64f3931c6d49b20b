package quern.formats.spi;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Keeps the values used last, up to a total weight. Thread-safe. */
public final class BoundedCache<K, V> {
  private final Map<K, V> entries = new LinkedHashMap<>(16, 0.75f, true);
  private final long limit;
  private final ToLongFunction<V> weigher;
  private long weight;

  public BoundedCache(long limit, ToLongFunction<V> weigher) {
    this.limit = limit;
    this.weigher = weigher;
  }

  /** Loads outside the lock, so that one slow file holds up no other query. */
  public V get(K key, Function<K, V> loader) {
    V value = find(key);
    if (value == null) {
      value = loader.apply(key);
      add(key, value);
    }
    return value;
  }

  public synchronized @Nullable V find(K key) {
    return entries.get(key);
  }

  public synchronized void add(K key, V value) {
    if (entries.putIfAbsent(key, value) == null) {
      weight += weigher.applyAsLong(value);
    }
    for (Iterator<V> oldest = entries.values().iterator();
        weight > limit && entries.size() > 1;
        oldest.remove()) {
      weight -= weigher.applyAsLong(oldest.next());
    }
  }
}
