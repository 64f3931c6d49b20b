/**
 * Decides where a plan needs shuffles and broadcasts, and into how many partitions. It runs
 * nothing. Read {@link quern.execution.runner.placement.Placement} first.
 */
@NullMarked
package quern.execution.runner.placement;

import org.jspecify.annotations.NullMarked;
