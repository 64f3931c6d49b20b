package quern.function;

import java.io.Serializable;

/** Combines two elements into one. It must be associative and commutative. */
@FunctionalInterface
public interface ReduceFunction<T> extends Serializable {
  T call(T first, T second) throws Exception;
}
