/**
 * Resilient distributed datasets: lazy, partitioned collections that know how to recompute
 * themselves. Read {@link quern.rdd.Rdd} first, then {@link quern.rdd.RddContext}, which runs them.
 */
@NullMarked
package quern.rdd;

import org.jspecify.annotations.NullMarked;
