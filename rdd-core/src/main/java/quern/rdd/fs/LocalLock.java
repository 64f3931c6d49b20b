package quern.rdd.fs;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A lock of the operating system on a file, which is there only while it is held. */
final class LocalLock implements FileLock {
  /**
   * Closing any channel of a file ends all of a process's locks on it, so none may open it twice.
   */
  private static final Set<Path> OPEN_IN_THIS_PROCESS = ConcurrentHashMap.newKeySet();

  private final Path path;
  private final FileChannel channel;

  private LocalLock(Path path, FileChannel channel) {
    this.path = path;
    this.channel = channel;
  }

  static @Nullable FileLock tryLock(Path path) throws IOException {
    if (!OPEN_IN_THIS_PROCESS.add(path)) {
      return null;
    }
    FileLock lock = null;
    try {
      lock = take(path);
      return lock;
    } catch (NoSuchFileException | OverlappingFileLockException heldUntilJustNow) {
      return null;
    } finally {
      if (lock == null) {
        OPEN_IN_THIS_PROCESS.remove(path);
      }
    }
  }

  private static @Nullable FileLock take(Path path) throws IOException {
    Files.createDirectories(path.getParent());
    if (Files.notExists(path)) {
      FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE).close();
    }
    List<Object> before = identity(path);
    FileChannel channel = FileChannel.open(path, StandardOpenOption.WRITE);
    boolean taken = false;
    try {
      // The last holder deletes the file, and a lock on a deleted file keeps nobody out.
      taken = channel.tryLock() != null && identity(path).equals(before);
      return taken ? new LocalLock(path, channel) : null;
    } finally {
      if (!taken) {
        channel.close();
      }
    }
  }

  private static List<Object> identity(Path path) throws IOException {
    BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
    return Arrays.asList(file.fileKey(), file.lastModifiedTime());
  }

  @Override
  public void close() {
    try (channel) {
      Files.deleteIfExists(path);
    } catch (IOException e) {
      throw LocalFileSystem.failure("unlock", path.toString(), e);
    } finally {
      OPEN_IN_THIS_PROCESS.remove(path);
    }
  }
}
