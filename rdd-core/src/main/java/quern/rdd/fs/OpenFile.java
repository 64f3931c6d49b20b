package quern.rdd.fs;

import java.nio.ByteBuffer;
import quern.error.ErrorCode;
import quern.error.QuernException;

/** A file that one task reads by position. */
public interface OpenFile extends AutoCloseable {
  /** The error for a file that is no longer the version that was listed. */
  static QuernException changed(String path) {
    return new QuernException(
            ErrorCode.FILE_CHANGED,
            "The file " + path + " was changed or removed while it was being read")
        .withHint("Run the query again.");
  }

  /** Fills what remains of {@code target} with the bytes from {@code position}. */
  void readFully(long position, ByteBuffer target);

  @Override
  void close();
}
