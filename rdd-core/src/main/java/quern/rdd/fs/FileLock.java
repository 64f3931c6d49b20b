package quern.rdd.fs;

/** The right to be the one writer of something. */
public interface FileLock extends AutoCloseable {
  /** What a store without locks grants. It keeps nobody out. */
  FileLock NONE = () -> {};

  @Override
  void close();
}
