package quern.rdd.fs.remote;

/** Frees what a store holds for a writer. */
public final class Cleanup {
  private Cleanup() {}

  /** Runs {@code requests} even on a cancelled thread, where a client would refuse to send them. */
  public static void despiteInterrupt(Runnable requests) {
    boolean interrupted = Thread.interrupted();
    try {
      requests.run();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
