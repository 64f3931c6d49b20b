package quern.function;

import java.io.Serializable;
import java.util.Iterator;

/** Gives any number of results for a key and its group's elements. */
@FunctionalInterface
public interface FlatMapGroupsFunction<K, V, R> extends Serializable {
  Iterator<R> call(K key, Iterator<V> values) throws Exception;
}
