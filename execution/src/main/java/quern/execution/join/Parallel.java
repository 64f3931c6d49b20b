package quern.execution.join;

import java.util.function.IntConsumer;

/** Runs the independent parts of building a table, on as many threads as the builder has. */
public interface Parallel {
  Parallel SERIAL = serial(() -> {});

  /** Runs every part on the calling thread. {@code cancellation} throws to stop the work. */
  static Parallel serial(Runnable cancellation) {
    return new Parallel() {
      @Override
      public int threads() {
        return 1;
      }

      @Override
      public void run(int parts, IntConsumer part) {
        for (int i = 0; i < parts; i++) {
          checkCancelled();
          part.accept(i);
        }
      }

      @Override
      public void checkCancelled() {
        cancellation.run();
      }
    };
  }

  int threads();

  /** Throws if the query has been cancelled. A long part calls it every few thousand rows. */
  void checkCancelled();

  /** Returns when {@code part} has run, just once, for each number below {@code parts}. */
  void run(int parts, IntConsumer part);

  /**
   * Work on the rows from {@code from} up to {@code to}, as the thread with number {@code part}.
   */
  @FunctionalInterface
  interface Chunk {
    /** No chunk has more rows. */
    int ROWS = 4096;

    void run(int part, int from, int to);
  }

  /** Gives each thread an equal stretch of the rows, in order, a chunk at a time. */
  default void forChunks(int rows, Chunk chunk) {
    int parts = threads();
    run(
        parts,
        part -> {
          int end = (int) (rows * (part + 1L) / parts);
          for (int from = (int) ((long) rows * part / parts); from < end; from += Chunk.ROWS) {
            checkCancelled();
            chunk.run(part, from, from + Math.min(Chunk.ROWS, end - from));
          }
        });
  }

  /**
   * These threads for work on so many rows, or none where handing it over costs more than it saves.
   */
  default Parallel forRows(long rows) {
    return rows < 1 << 15 ? SERIAL : this;
  }
}
