/**
 * Measures Quern. {@link quern.benchmarks.Race} runs a {@code race} of a {@code suite} on each
 * {@code engine}, or all that the {@code targets} need; {@code jmh} times the kernels, and {@code
 * stress} tries Quern under load. docs/performance.md gives the method.
 */
@NullMarked
package quern.benchmarks;

import org.jspecify.annotations.NullMarked;
