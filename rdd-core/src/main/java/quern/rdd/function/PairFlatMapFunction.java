package quern.rdd.function;

import java.io.Serializable;
import java.util.Iterator;
import quern.rdd.Pair;

/** Gives any number of keys with their values. */
@FunctionalInterface
public interface PairFlatMapFunction<T, K, V> extends Serializable {
  Iterator<Pair<K, V>> call(T value) throws Exception;
}
