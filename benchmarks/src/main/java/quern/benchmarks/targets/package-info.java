/**
 * Measures each of Quern's targets for speed and memory in one run, for the table and the chart of
 * docs/performance.md. Start at {@link quern.benchmarks.targets.Targets}.
 */
@NullMarked
package quern.benchmarks.targets;

import org.jspecify.annotations.NullMarked;
