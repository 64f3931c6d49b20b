package quern.function;

import java.io.Serializable;
import java.util.Iterator;

/** Is called on each partition, for its effect. */
@FunctionalInterface
public interface ForeachPartitionFunction<T> extends Serializable {
  void call(Iterator<T> values) throws Exception;
}
