package quern.rdd.fs;

import java.io.Serializable;
import java.nio.ByteBuffer;

/**
 * One version of a file or folder.
 *
 * @param path absolute, with {@code /} between its names
 * @param modifiedMillis when it was last written, since 1970
 * @param version differs once the file is changed or replaced
 */
public record FileStatus(
    FileSystem system,
    String path,
    boolean isFolder,
    long size,
    long modifiedMillis,
    String version)
    implements Serializable {
  /** The last name of the path. */
  public String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** Opens the file, which must still be this version. */
  public OpenFile open() {
    return system.open(this);
  }

  /** All of a small file. */
  public byte[] readAll() {
    try (OpenFile file = open()) {
      ByteBuffer bytes = ByteBuffer.allocate(Math.toIntExact(size));
      file.readFully(0, bytes);
      return bytes.array();
    }
  }
}
