package quern.function;

import java.io.Serializable;

/** A SQL function of one argument. A NULL arrives as null. */
@FunctionalInterface
public interface UDF1<T1, R> extends Serializable {
  R call(T1 t1) throws Exception;
}
