package quern.rdd.fs;

import java.util.Map;
import java.util.Set;

/** Adds a kind of {@link FileSystem}. It is found by {@link java.util.ServiceLoader}. */
public interface FileSystemProvider {
  /** The schemes that it serves, in lower case. */
  Set<String> schemes();

  /**
   * The file system that holds {@code path}. It is asked for each use of a table, so it is cheap.
   *
   * @param options those for file systems, with names in lower case; the values may be secret
   */
  FileSystem open(String path, Map<String, String> options);
}
