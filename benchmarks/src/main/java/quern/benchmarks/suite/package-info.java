/**
 * The queries that are raced, and the data that they read. Start at {@link
 * quern.benchmarks.suite.Suite}.
 */
@NullMarked
package quern.benchmarks.suite;

import org.jspecify.annotations.NullMarked;
