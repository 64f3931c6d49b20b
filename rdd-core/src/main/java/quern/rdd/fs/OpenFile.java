package quern.rdd.fs;

import java.nio.ByteBuffer;

/** A file that one task reads by position. */
public interface OpenFile extends AutoCloseable {
  /** Fills what remains of {@code target} with the bytes from {@code position}. */
  void readFully(long position, ByteBuffer target);

  @Override
  void close();
}
