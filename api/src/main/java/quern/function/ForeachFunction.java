package quern.function;

import java.io.Serializable;

/** Is called on each element, for its effect. */
@FunctionalInterface
public interface ForeachFunction<T> extends Serializable {
  void call(T value) throws Exception;
}
