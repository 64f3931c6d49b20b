/**
 * Batches on rdd-core's shuffle: each travels as a pair of its target partition and itself. Read
 * {@link quern.execution.shuffle.BatchShuffle} first.
 */
@NullMarked
package quern.execution.shuffle;

import org.jspecify.annotations.NullMarked;
