package quern.rdd.function;

import java.io.Serializable;

/** Gives a number. */
@FunctionalInterface
public interface DoubleFunction<T> extends Serializable {
  double call(T value) throws Exception;
}
