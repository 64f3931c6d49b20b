package quern.rdd.fs;

import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.error.QuernException;

/** A store of files. A failure is a {@link QuernException} that names the path. */
public interface FileSystem {
  /** The file system that holds {@code path}, by its scheme. */
  static FileSystem of(String path) {
    int schemeEnd = path.indexOf("://");
    if (schemeEnd > 1 && !path.startsWith(LocalFileSystem.SCHEME)) {
      throw QuernException.unsupported("The file system '" + path.substring(0, schemeEnd) + "'");
    }
    return new LocalFileSystem();
  }

  /** The file or folder at {@code path}, or null if there is none. */
  @Nullable FileStatus status(String path);

  /** The entries of a folder, in any order. */
  List<FileStatus> list(FileStatus folder);

  /** Opens a file, which must not have changed since its status was taken. */
  OpenFile open(FileStatus file);
}
