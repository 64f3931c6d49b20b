/**
 * The races: each runs the same work on several engines, checks the answers and prints the times.
 * Start at {@link quern.benchmarks.race.SuiteRace}.
 */
@NullMarked
package quern.benchmarks.race;

import org.jspecify.annotations.NullMarked;
