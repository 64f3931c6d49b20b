package quern.rdd.scheduler;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import quern.error.ErrorCode;
import quern.error.QuernException;

/**
 * The threads that run tasks, first come first served. A stage queues no more steps than there are
 * threads, so concurrent jobs take turns.
 */
final class Workers {
  /**
   * Room for {@link quern.rdd.Rdd#MAX_NARROW_DEPTH} nested iterators; unused pages cost nothing.
   */
  private static final long STACK_BYTES = 64L << 20;

  private final int count;
  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private final ExecutorService pool;

  Workers(int count) {
    this.count = count;
    // After close every job is cancelled, so a step that comes late has nothing to do.
    this.pool =
        new ThreadPoolExecutor(
            count,
            count,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            this::newThread,
            new ThreadPoolExecutor.DiscardPolicy());
  }

  int count() {
    return count;
  }

  void submit(Runnable step) {
    pool.execute(step);
  }

  /** Refuses an action that waits for tasks, since a task that did so could wait for itself. */
  void checkNotWorker(String action) {
    if (threads.contains(Thread.currentThread())) {
      throw new QuernException(ErrorCode.INVALID_ARGUMENT, "A task cannot " + action)
          .withHint("Do it before the job, and pass any result in as a broadcast value.");
    }
  }

  /** Returns when every thread has ended. */
  void close() {
    pool.shutdown();
    boolean interrupted = false;
    for (Thread thread : threads) {
      while (thread.isAlive()) {
        try {
          thread.join();
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private Thread newThread(Runnable body) {
    Thread thread = new Thread(null, body, "quern-worker-" + threads.size(), STACK_BYTES);
    thread.setDaemon(true);
    threads.add(thread);
    return thread;
  }
}
