/**
 * The functions that RDD programs pass, with the names and shapes of Spark's Java API. Each is
 * serializable and may throw any exception. Read {@link quern.rdd.function.Function} first.
 */
@NullMarked
package quern.rdd.function;

import org.jspecify.annotations.NullMarked;
