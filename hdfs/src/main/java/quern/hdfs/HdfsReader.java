package quern.hdfs;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import quern.error.QuernException;
import quern.rdd.fs.FileStatus;
import quern.rdd.fs.OpenFile;

/** Reads one version of a file by position. */
record HdfsReader(FileStatus file, FSDataInputStream stream) implements OpenFile {
  static HdfsReader open(DistributedFileSystem hdfs, Path path, FileStatus file)
      throws IOException {
    HdfsReader reader;
    try {
      reader = new HdfsReader(file, hdfs.open(path));
    } catch (FileNotFoundException e) {
      throw OpenFile.changed(file.path());
    }
    try {
      // Checked after opening, so that a file that is replaced in between is noticed.
      reader.requireSameVersion();
      return reader;
    } catch (QuernException e) {
      try (reader) {
        throw e;
      }
    }
  }

  @Override
  public void readFully(long position, ByteBuffer target) {
    try {
      stream.readFully(position, target);
    } catch (IOException e) {
      requireSameVersion();
      throw HdfsErrors.failure("read", file.path(), e);
    }
    // When a block is gone, the client looks the path up again and reads whatever is there now.
    requireSameVersion();
  }

  private void requireSameVersion() {
    if (!file.equals(file.system().status(file.path()))) {
      throw OpenFile.changed(file.path());
    }
  }

  @Override
  public void close() {
    try {
      stream.close();
    } catch (IOException e) {
      throw HdfsErrors.failure("close", file.path(), e);
    }
  }
}
