package quern.rdd.function;

import java.io.Serializable;
import java.util.Iterator;

/** Gives any number of numbers. */
@FunctionalInterface
public interface DoubleFlatMapFunction<T> extends Serializable {
  Iterator<Double> call(T value) throws Exception;
}
