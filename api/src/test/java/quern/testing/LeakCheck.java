package quern.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import quern.rdd.spill.SpillFolder;

/**
 * Fails a test class that leaves a thread of Quern's, a spill folder or an open data file behind.
 * JUnit applies it to every class. Leaked memory fails the close of its session, by an assertion.
 */
public final class LeakCheck implements BeforeAllCallback {
  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final Path OPEN_FILES = Path.of("/proc/self/fd");
  private static final Pattern DATA_FILE = Pattern.compile("\\.(parquet|csv|json|gz|spill)\\b");

  @Override
  public void beforeAll(ExtensionContext context) throws IOException {
    Set<String> before = held();
    // The store is closed last, after the class's own fields.
    AutoCloseable check = () -> assertThat(leftBeyond(before)).as("leaked").isEmpty();
    context
        .getStore(ExtensionContext.Namespace.create(LeakCheck.class))
        .put(context.getUniqueId(), check);
  }

  /** A thread that has been told to end takes a moment to. */
  private static Set<String> leftBeyond(Set<String> before)
      throws IOException, InterruptedException {
    long end = System.nanoTime() + PATIENCE.toNanos();
    while (true) {
      Set<String> left = held();
      left.removeAll(before);
      if (left.isEmpty() || System.nanoTime() > end) {
        return left;
      }
      Thread.sleep(20);
    }
  }

  static Set<String> held() throws IOException {
    Set<String> held = new TreeSet<>();
    Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("quern"))
        .forEach(thread -> held.add("thread " + thread.getName() + " #" + thread.getId()));
    String spills = "quern-spill-" + ProcessHandle.current().pid() + "-*";
    try (DirectoryStream<Path> folders =
        Files.newDirectoryStream(SpillFolder.defaultRoot(), spills)) {
      folders.forEach(folder -> held.add("folder " + folder));
    }
    File[] descriptors = OPEN_FILES.toFile().listFiles();
    for (File descriptor : descriptors == null ? new File[0] : descriptors) {
      String file = descriptor.getCanonicalPath();
      if (DATA_FILE.matcher(file).find() && !file.endsWith(".jar")) {
        held.add("open file " + file);
      }
    }
    return held;
  }
}
