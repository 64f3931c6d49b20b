/**
 * Private, checksummed files for what does not fit in memory. Read {@link
 * quern.rdd.spill.SpillFile} first.
 */
@NullMarked
package quern.rdd.spill;

import org.jspecify.annotations.NullMarked;
