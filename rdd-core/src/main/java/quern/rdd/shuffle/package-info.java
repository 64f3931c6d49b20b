/**
 * How records become the blocks that a back end carries from map tasks to reduce tasks. Read {@link
 * quern.rdd.shuffle.BlockFormat} first.
 */
@NullMarked
package quern.rdd.shuffle;

import org.jspecify.annotations.NullMarked;
