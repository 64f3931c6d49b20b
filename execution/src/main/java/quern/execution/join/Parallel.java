package quern.execution.join;

import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Runs the independent parts of building a table, on as many threads as the builder has. */
public interface Parallel {
  Parallel SERIAL =
      new Parallel() {
        @Override
        public int threads() {
          return 1;
        }

        @Override
        public void run(int parts, IntConsumer part) {
          IntStream.range(0, parts).forEach(part);
        }
      };

  int threads();

  /** Returns when {@code part} has run for each number below {@code parts}. */
  void run(int parts, IntConsumer part);
}
