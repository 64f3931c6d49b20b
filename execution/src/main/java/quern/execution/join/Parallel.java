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

  /** Returns when {@code part} has run for each number below {@code parts}. */
  void run(int parts, IntConsumer part);
}
