/**
 * The aggregates whose state for a group does not grow with its rows: counts, sums, extremes,
 * moments and sketches. Read {@link quern.execution.aggregate.fold.BasicAggregates} first.
 */
@NullMarked
package quern.execution.aggregate.fold;

import org.jspecify.annotations.NullMarked;
