/**
 * Access to files, wherever they are stored. Read {@link quern.rdd.fs.FileSystem} first, then
 * {@link quern.rdd.fs.FolderWrite} for how a write appears whole or not at all.
 */
@NullMarked
package quern.rdd.fs;

import org.jspecify.annotations.NullMarked;
