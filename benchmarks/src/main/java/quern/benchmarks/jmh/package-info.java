/**
 * JMH benchmarks of the hot kernels, each beside the limit that the machine sets, and of whole
 * queries. Start at {@link quern.benchmarks.jmh.KernelBenchmark}.
 */
@NullMarked
package quern.benchmarks.jmh;

import org.jspecify.annotations.NullMarked;
