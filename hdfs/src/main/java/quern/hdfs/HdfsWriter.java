package quern.hdfs;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.fs.FSDataOutputStream;
import quern.rdd.fs.NewFile;
import quern.rdd.fs.remote.Cleanup;

/** Writes a new file. */
final class HdfsWriter extends NewFile {
  private final String path;
  private final FSDataOutputStream stream;
  private final byte[] buffer = new byte[64 << 10];

  HdfsWriter(String path, FSDataOutputStream stream) {
    this.path = path;
    this.stream = stream;
  }

  @Override
  protected void append(ByteBuffer bytes) {
    try {
      while (bytes.hasRemaining()) {
        int count = Math.min(bytes.remaining(), buffer.length);
        bytes.get(buffer, 0, count);
        stream.write(buffer, 0, count);
      }
    } catch (IOException e) {
      throw HdfsErrors.failure("write", path, e);
    }
  }

  @Override
  public void finish(boolean durable) {
    try {
      if (durable) {
        stream.hsync();
      }
      stream.close();
    } catch (IOException e) {
      throw HdfsErrors.failure("write", path, e);
    }
  }

  @Override
  public void close() {
    Cleanup.despiteInterrupt(
        () -> {
          try {
            stream.close();
          } catch (IOException e) {
            // The file was not finished, so nothing needs it, and the client has let go of it.
          }
        });
  }
}
