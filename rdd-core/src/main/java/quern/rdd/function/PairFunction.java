package quern.rdd.function;

import java.io.Serializable;
import quern.rdd.Pair;

/** Gives a key and a value. */
@FunctionalInterface
public interface PairFunction<T, K, V> extends Serializable {
  Pair<K, V> call(T value) throws Exception;
}
