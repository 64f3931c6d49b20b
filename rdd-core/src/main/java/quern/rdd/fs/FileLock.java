package quern.rdd.fs;

/** The right to be the one writer of something. */
public interface FileLock extends AutoCloseable {
  /** What a store without locks grants. It keeps nobody out. */
  FileLock NONE = () -> {};

  /** False once a lock that is a lease has run out, as when its machine slept. */
  default boolean isHeld() {
    return true;
  }

  @Override
  void close();
}
