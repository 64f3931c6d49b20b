package quern.rdd;

import java.io.Serializable;
import java.util.Comparator;

/** An ordering that can travel to another JVM. */
@FunctionalInterface
public interface SerializableComparator<T> extends Comparator<T>, Serializable {}
