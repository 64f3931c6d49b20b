package quern.rdd;

import java.io.Serializable;
import java.util.function.BiFunction;

/** A function of two arguments that can travel to another JVM. */
@FunctionalInterface
public interface SerializableBiFunction<T, U, R> extends BiFunction<T, U, R>, Serializable {}
