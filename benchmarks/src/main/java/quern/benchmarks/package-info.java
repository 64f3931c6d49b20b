/**
 * Measures Quern: {@link quern.benchmarks.Race} against DuckDB and Spark, and JMH benchmarks of the
 * queries and the hot kernels. Start at {@code Race}; docs/performance.md gives the method.
 */
@NullMarked
package quern.benchmarks;

import org.jspecify.annotations.NullMarked;
