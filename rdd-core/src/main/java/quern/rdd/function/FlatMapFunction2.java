package quern.rdd.function;

import java.io.Serializable;
import java.util.Iterator;

/** Gives any number of results for two arguments. */
@FunctionalInterface
public interface FlatMapFunction2<A, B, R> extends Serializable {
  Iterator<R> call(A first, B second) throws Exception;
}
