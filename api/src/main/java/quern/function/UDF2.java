package quern.function;

import java.io.Serializable;

/** A SQL function of two arguments. A NULL arrives as null. */
@FunctionalInterface
public interface UDF2<T1, T2, R> extends Serializable {
  R call(T1 t1, T2 t2) throws Exception;
}
