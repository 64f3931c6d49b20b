/**
 * The serializable lambdas that Datasets take, under Spark's names. Read {@link
 * quern.function.UDF1} first.
 */
@NullMarked
package quern.function;

import org.jspecify.annotations.NullMarked;
