package quern.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import quern.rdd.fs.FileStatus;
import quern.rdd.fs.FileSystem;
import quern.rdd.fs.NewFile;

/**
 * A folder on a running server, for one test.
 *
 * @param options what reaches the server
 */
public record RemoteStore(String folder, Map<String, String> options) {
  public String path(String below) {
    return folder + "/" + below;
  }

  /** A new client. */
  public FileSystem system() {
    return FileSystem.of(folder, options);
  }

  public FileStatus put(String below, byte[] bytes) {
    FileSystem system = system();
    try (NewFile file = system.create(path(below))) {
      file.write(bytes);
      file.finish(true);
    }
    return requireNonNull(system.status(path(below)));
  }

  public FileStatus put(String below, String text) {
    return put(below, text.getBytes(UTF_8));
  }

  /** The paths below the folder of all its files, hidden ones too. */
  public List<String> files() {
    return Stream.ofNullable(system().status(folder))
        .flatMap(RemoteStore::descend)
        .map(file -> file.path().substring(folder.length() + 1))
        .sorted()
        .toList();
  }

  private static Stream<FileStatus> descend(FileStatus entry) {
    return entry.isFolder()
        ? entry.system().list(entry).stream().flatMap(RemoteStore::descend)
        : Stream.of(entry);
  }

  public static byte[] randomBytes(int size) {
    byte[] bytes = new byte[size];
    new SplittableRandom(size).nextBytes(bytes);
    return bytes;
  }
}
