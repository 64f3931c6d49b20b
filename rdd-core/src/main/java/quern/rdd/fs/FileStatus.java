package quern.rdd.fs;

import java.io.Serializable;
import java.net.URI;
import java.net.URISyntaxException;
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

  /** The path with a scheme, and with the characters that a URI forbids escaped. */
  public String uri() {
    int schemeEnd = path.indexOf("://");
    String scheme = schemeEnd < 0 ? "file" : path.substring(0, schemeEnd);
    String rest =
        schemeEnd < 0
            ? (path.startsWith("/") ? "//" : "///") + path
            : path.substring(schemeEnd + 1);
    try {
      return new URI(scheme, rest.replace("%", "%25").replace("?", "%3F"), null).toString();
    } catch (URISyntaxException e) {
      return scheme + ":" + rest;
    }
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
