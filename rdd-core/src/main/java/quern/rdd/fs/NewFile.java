package quern.rdd.fs;

import java.io.OutputStream;
import java.nio.ByteBuffer;

/** A file being written. Every failure is a {@link quern.error.QuernException}. */
public abstract class NewFile extends OutputStream {
  private long size;

  @Override
  public final void write(int value) {
    write(new byte[] {(byte) value});
  }

  @Override
  public final void write(byte[] bytes) {
    write(bytes, 0, bytes.length);
  }

  @Override
  public final void write(byte[] bytes, int offset, int length) {
    write(ByteBuffer.wrap(bytes, offset, length));
  }

  /** Writes all that remains of {@code bytes}. It may not buffer, so give it large pieces. */
  public final void write(ByteBuffer bytes) {
    size += bytes.remaining();
    append(bytes);
  }

  /** The bytes written so far. */
  public final long size() {
    return size;
  }

  /** Stores all that remains of {@code bytes}, which the caller may then use again. */
  protected abstract void append(ByteBuffer bytes);

  /**
   * Completes the file.
   *
   * @param durable whether it must last through a loss of power, as a scratch file need not
   */
  public abstract void finish(boolean durable);

  /** Frees what it holds. A file that was not finished may be gone, or be there in part. */
  @Override
  public abstract void close();
}
