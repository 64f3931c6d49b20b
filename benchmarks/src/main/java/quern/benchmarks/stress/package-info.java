/**
 * Tries Quern under load: {@link quern.benchmarks.stress.Soak} looks for leaks, and {@link
 * quern.benchmarks.stress.CancelLatency} times cancellation.
 */
@NullMarked
package quern.benchmarks.stress;

import org.jspecify.annotations.NullMarked;
