package quern.function;

import java.io.Serializable;

/** A SQL function of no arguments. */
@FunctionalInterface
public interface UDF0<R> extends Serializable {
  R call() throws Exception;
}
