/**
 * What the file systems across a network share. Read {@link quern.rdd.fs.remote.ReadAhead} first.
 */
@NullMarked
package quern.rdd.fs.remote;

import org.jspecify.annotations.NullMarked;
