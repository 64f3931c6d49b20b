/**
 * Hashes of rows, and the table that numbers distinct keys. Read {@link
 * quern.execution.hash.GroupTable} first.
 */
@NullMarked
package quern.execution.hash;

import org.jspecify.annotations.NullMarked;
