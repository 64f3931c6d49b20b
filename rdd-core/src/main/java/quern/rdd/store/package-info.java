/**
 * Holds map outputs and cached partitions in this process: in memory while the budget allows, and
 * on disk past that. Read {@link quern.rdd.store.BlockSet} first.
 */
@NullMarked
package quern.rdd.store;

import org.jspecify.annotations.NullMarked;
