package quern.function;

import java.io.Serializable;

/** A SQL function of three arguments. A NULL arrives as null. */
@FunctionalInterface
public interface UDF3<T1, T2, T3, R> extends Serializable {
  R call(T1 t1, T2 t2, T3 t3) throws Exception;
}
