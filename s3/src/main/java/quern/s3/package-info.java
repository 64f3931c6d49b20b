/** Files in S3 and in stores that speak its protocol. Read {@link quern.s3.S3FileSystem} first. */
@NullMarked
package quern.s3;

import org.jspecify.annotations.NullMarked;
