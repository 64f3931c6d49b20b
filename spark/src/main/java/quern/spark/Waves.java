package quern.spark;

import java.util.ArrayDeque;
import java.util.NoSuchElementException;
import java.util.Queue;
import java.util.stream.IntStream;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.rdd.CloseableIterator;

/**
 * The records of a job's last stage, in order. A Spark task returns its partition whole, so they
 * are fetched a few partitions at a time, when the reader has used up the last.
 */
final class Waves implements CloseableIterator<byte[]> {
  private static final int FIRST_PARTITIONS = 16;
  private static final int GROWTH = 4;
  private static final long TARGET_BYTES = 128 << 20;

  private final Job job;
  private final int partitions;
  private final Queue<byte[]> fetched = new ArrayDeque<>();
  private int next;
  private volatile boolean exhausted;
  private int size = FIRST_PARTITIONS;

  Waves(Job job, int partitions) {
    this.job = job;
    this.partitions = partitions;
  }

  @Override
  public boolean hasNext() {
    if (exhausted) {
      return false;
    }
    try {
      job.stop.check();
      while (fetched.isEmpty() && next < partitions) {
        fetch();
      }
    } catch (RuntimeException e) {
      close();
      throw e;
    }
    if (fetched.isEmpty()) {
      exhausted = true;
      close();
    }
    return !exhausted;
  }

  @Override
  public byte[] next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return fetched.remove();
  }

  @Override
  public void close() {
    if (!exhausted) {
      job.stop.cancel(new QuernException(ErrorCode.CANCELLED, "The result was closed"));
    }
    job.close();
  }

  private void fetch() {
    int count = Math.min(size, partitions - next);
    job.results(IntStream.range(next, next + count).boxed().toList()).forEach(fetched::addAll);
    next += count;
    long bytes = fetched.stream().mapToLong(record -> record.length).sum();
    size = (int) Math.max(1, Math.min((long) GROWTH * count, count * TARGET_BYTES / (bytes + 1)));
  }
}
