package quern.hdfs;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DFSOutputStream;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.ipc.RemoteException;
import quern.rdd.fs.FileLock;
import quern.rdd.fs.remote.Cleanup;

/**
 * An empty file that is kept open for writing. The name node grants that to one client at a time,
 * and takes it from one that it has not heard from for a minute.
 */
record HdfsLock(DistributedFileSystem hdfs, Path path, FSDataOutputStream stream)
    implements FileLock {
  private static final Set<String> BUSY =
      Set.of(
          "org.apache.hadoop.hdfs.protocol.AlreadyBeingCreatedException",
          "org.apache.hadoop.hdfs.protocol.RecoveryInProgressException");

  /** Empty if somebody has it. */
  static Optional<FileLock> tryLock(DistributedFileSystem hdfs, Path path) throws IOException {
    try {
      return Optional.of(take(hdfs, path));
    } catch (FileAlreadyExistsException | FileNotFoundException changedJustNow) {
      return Optional.empty();
    } catch (RemoteException e) {
      if (BUSY.contains(e.getClassName())) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private static HdfsLock take(DistributedFileSystem hdfs, Path path) throws IOException {
    try {
      return create(hdfs, path);
    } catch (FileAlreadyExistsException abandoned) {
      // Only one client can append, and so remove it. A new file shows the old holder its loss.
      new HdfsLock(hdfs, path, hdfs.append(path)).close();
      return create(hdfs, path);
    }
  }

  private static HdfsLock create(DistributedFileSystem hdfs, Path path) throws IOException {
    // An erasure-coded file could not be appended to.
    return new HdfsLock(
        hdfs, path, hdfs.createFile(path).overwrite(false).recursive().replicate().build());
  }

  @Override
  public boolean isHeld() {
    try {
      long ownFile = ((DFSOutputStream) stream.getWrappedStream()).getFileId();
      return ((HdfsFileStatus) hdfs.getFileStatus(path)).getFileId() == ownFile
          && !hdfs.isFileClosed(path);
    } catch (FileNotFoundException e) {
      return false;
    } catch (IOException e) {
      throw HdfsErrors.failure("read", path.toString(), e);
    }
  }

  @Override
  public void close() {
    Cleanup.despiteInterrupt(this::release);
  }

  /** Deletes before it closes, since a closed file is anybody's to take. */
  private void release() {
    try (stream) {
      if (isHeld()) {
        hdfs.delete(path, false);
      }
    } catch (IOException e) {
      // Closing a deleted file always fails. Either way the client stops renewing its lease.
    }
  }
}
