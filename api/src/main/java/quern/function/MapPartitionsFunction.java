package quern.function;

import java.io.Serializable;
import java.util.Iterator;

/** Turns one partition's elements into others. */
@FunctionalInterface
public interface MapPartitionsFunction<T, U> extends Serializable {
  Iterator<U> call(Iterator<T> input) throws Exception;
}
