/**
 * The in-process shuffle: map outputs held in memory, by reference or as Kryo's bytes. Read {@link
 * quern.rdd.shuffle.ShuffleStore} first.
 */
@NullMarked
package quern.rdd.shuffle;

import org.jspecify.annotations.NullMarked;
