package quern.rdd;

import java.io.Serializable;
import java.util.concurrent.atomic.AtomicLong;

/** The bytes that one attempt has moved. Thread-safe. */
public final class TaskMetrics implements Serializable {
  private static final long serialVersionUID = 1L;

  private final AtomicLong shuffleRead = new AtomicLong();
  private final AtomicLong shuffleWrite = new AtomicLong();
  private final AtomicLong spill = new AtomicLong();

  public long shuffleReadBytes() {
    return shuffleRead.get();
  }

  public long shuffleWriteBytes() {
    return shuffleWrite.get();
  }

  /** Includes the task's shuffle output and cache, even if they go to disk after it has ended. */
  public long spillBytes() {
    return spill.get();
  }

  public void addShuffleReadBytes(long bytes) {
    shuffleRead.addAndGet(bytes);
  }

  public void addShuffleWriteBytes(long bytes) {
    shuffleWrite.addAndGet(bytes);
  }

  public void addSpillBytes(long bytes) {
    spill.addAndGet(bytes);
  }
}
