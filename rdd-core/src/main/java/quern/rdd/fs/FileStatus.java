package quern.rdd.fs;

import java.io.Serializable;

/**
 * One version of a file or folder.
 *
 * @param path absolute, with {@code /} between its names
 * @param version differs once the file is changed or replaced
 */
public record FileStatus(String path, boolean isFolder, long size, String version)
    implements Serializable {
  /** The last name of the path. */
  public String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
