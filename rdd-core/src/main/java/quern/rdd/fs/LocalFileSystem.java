package quern.rdd.fs;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import quern.error.ErrorCode;
import quern.error.QuernException;

/** This machine's files. They are read and never mapped, as a mapped file that shrinks is fatal. */
final class LocalFileSystem implements FileSystem {
  static final String SCHEME = "file:/";

  @Override
  public @Nullable FileStatus status(String path) {
    try {
      String plain = path.startsWith(SCHEME) ? path.substring(SCHEME.length() - 1) : path;
      return status(Path.of(plain).toAbsolutePath());
    } catch (InvalidPathException e) {
      return null;
    }
  }

  private static @Nullable FileStatus status(Path path) {
    try {
      BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
      String version = file.lastModifiedTime().to(TimeUnit.NANOSECONDS) + " " + file.fileKey();
      return new FileStatus(
          path.toString().replace(File.separatorChar, '/'),
          file.isDirectory(),
          file.size(),
          version);
    } catch (NoSuchFileException e) {
      return null;
    } catch (IOException e) {
      throw failure(path.toString(), e);
    }
  }

  @Override
  public List<FileStatus> list(FileStatus folder) {
    try (DirectoryStream<Path> paths = Files.newDirectoryStream(Path.of(folder.path()))) {
      List<FileStatus> entries = new ArrayList<>();
      for (Path path : paths) {
        FileStatus entry = status(path);
        if (entry != null) {
          entries.add(entry);
        }
      }
      return entries;
    } catch (IOException e) {
      throw failure(folder.path(), e);
    }
  }

  @Override
  public OpenFile open(FileStatus file) {
    try {
      OpenFile open = new LocalFile(file.path(), FileChannel.open(Path.of(file.path())));
      // Checked after opening, so that a file that is replaced in between is noticed.
      if (!file.equals(status(file.path()))) {
        open.close();
        throw changed(file.path());
      }
      return open;
    } catch (IOException e) {
      throw failure(file.path(), e);
    }
  }

  private static QuernException changed(String path) {
    return new QuernException(
            ErrorCode.FILE_CHANGED,
            "The file " + path + " was changed or removed while it was being read")
        .withHint("Run the query again.");
  }

  private static QuernException failure(String path, IOException cause) {
    if (cause instanceof NoSuchFileException) {
      return changed(path);
    }
    if (cause instanceof ClosedByInterruptException) {
      return new QuernException(ErrorCode.CANCELLED, "Reading " + path + " was interrupted", cause);
    }
    String reason =
        cause instanceof AccessDeniedException ? "permission denied" : cause.getMessage();
    return new QuernException(ErrorCode.IO_ERROR, "Cannot read " + path + ": " + reason, cause);
  }

  private record LocalFile(String path, FileChannel channel) implements OpenFile {
    @Override
    public void readFully(long position, ByteBuffer target) {
      long origin = position - target.position();
      try {
        while (target.hasRemaining()) {
          if (channel.read(target, origin + target.position()) < 0) {
            throw changed(path);
          }
        }
      } catch (IOException e) {
        throw failure(path, e);
      }
    }

    @Override
    public void close() {
      try {
        channel.close();
      } catch (IOException e) {
        throw failure(path, e);
      }
    }
  }
}
