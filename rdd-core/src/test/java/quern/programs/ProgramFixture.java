package quern.programs;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The base of tests that run programs on one {@link Bench}. */
@Timeout(120)
abstract class ProgramFixture {
  @TempDir Path folder;
  Bench bench;

  @BeforeEach
  void open() {
    bench = new Bench(Bench.AMPLE, folder);
  }

  @AfterEach
  void close() {
    bench.close();
  }

  /** Starts again, with another budget. */
  void reopen(long memory) {
    close();
    bench = new Bench(memory, folder);
  }
}
