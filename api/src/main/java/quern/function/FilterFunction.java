package quern.function;

import java.io.Serializable;

/** Says whether to keep an element. */
@FunctionalInterface
public interface FilterFunction<T> extends Serializable {
  boolean call(T value) throws Exception;
}
