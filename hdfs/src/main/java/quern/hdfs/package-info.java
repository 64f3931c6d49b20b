/** Files in HDFS. Read {@link quern.hdfs.HdfsFileSystem} first. */
@NullMarked
package quern.hdfs;

import org.jspecify.annotations.NullMarked;
