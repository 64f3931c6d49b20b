package quern.function;

import java.io.Serializable;

/** Gives one result for one element. */
@FunctionalInterface
public interface MapFunction<T, U> extends Serializable {
  U call(T value) throws Exception;
}
