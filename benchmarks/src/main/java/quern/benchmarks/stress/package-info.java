/**
 * Tries Quern under load: {@link quern.benchmarks.stress.Soak} looks for leaks, {@link
 * quern.benchmarks.stress.CancelLatency} times cancellation, and {@link
 * quern.benchmarks.stress.SchedulerCosts} times the scheduler.
 */
@NullMarked
package quern.benchmarks.stress;

import org.jspecify.annotations.NullMarked;
