package quern.function;

import java.io.Serializable;
import java.util.Iterator;

/** Gives one result for a key and its group's elements. */
@FunctionalInterface
public interface MapGroupsFunction<K, V, R> extends Serializable {
  R call(K key, Iterator<V> values) throws Exception;
}
