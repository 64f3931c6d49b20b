/**
 * Runs queries on one engine, in a JVM of its own, and times them. Start at {@link
 * quern.benchmarks.engine.Heat}.
 */
@NullMarked
package quern.benchmarks.engine;

import org.jspecify.annotations.NullMarked;
