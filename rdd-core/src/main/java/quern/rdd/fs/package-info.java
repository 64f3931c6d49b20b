/** Access to files, wherever they are stored. Read {@link quern.rdd.fs.FileSystem} first. */
@NullMarked
package quern.rdd.fs;

import org.jspecify.annotations.NullMarked;
