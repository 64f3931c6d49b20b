package quern.rdd.fs;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.rdd.Cancellation;

/** The hidden folder in which a write holds its lock and stages its files. */
final class WorkFolder implements AutoCloseable {
  private static final String LOCK = "lock";
  private static final long WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  /** Where there are no locks, only its age tells that a file's writer has died. */
  private static final Duration ABANDONED = Duration.ofDays(7);

  private final FileSystem system;
  private final FileLock lock;
  private final StagingArea staging;

  private WorkFolder(FileSystem system, String path, FileLock lock) {
    this.system = system;
    this.lock = lock;
    this.staging = new StagingArea(system, path, StagingArea.randomId());
  }

  /** Null if another writer has it. */
  static @Nullable WorkFolder tryEnter(FileSystem system, String path) {
    FileLock lock = system.tryLock(path + "/" + LOCK);
    return lock == null ? null : new WorkFolder(system, path, lock);
  }

  /** Waits for the writer before. */
  static WorkFolder enter(FileSystem system, String path, Cancellation cancellation) {
    WorkFolder entered = tryEnter(system, path);
    while (entered == null) {
      pause(cancellation);
      entered = tryEnter(system, path);
    }
    return entered;
  }

  static void pause(Cancellation cancellation) {
    cancellation.check();
    if (Thread.currentThread().isInterrupted()) {
      throw new QuernException(ErrorCode.CANCELLED, "The wait for another writer was interrupted");
    }
    LockSupport.parkNanos(WAIT_NANOS);
  }

  StagingArea staging() {
    return staging;
  }

  /** The names of the files that are there. */
  Set<String> names() {
    return entries().stream().map(FileStatus::name).collect(Collectors.toSet());
  }

  /** Deletes this write's staged files, and those that dead writers left. */
  void clear() {
    long longAgo = System.currentTimeMillis() - ABANDONED.toMillis();
    for (FileStatus file : entries()) {
      boolean unused =
          !lock.equals(FileLock.NONE)
              || file.name().startsWith(staging.id())
              || file.modifiedMillis() < longAgo;
      if (unused && !file.name().equals(LOCK)) {
        system.delete(file.path());
      }
    }
  }

  private List<FileStatus> entries() {
    FileStatus folder = system.status(staging.folder());
    return folder == null ? List.of() : system.list(folder);
  }

  @Override
  public void close() {
    lock.close();
    system.delete(staging.folder());
  }
}
