package quern.leaks;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** The threads, spill folders and open files that this process held for Quern at one moment. */
record Holdings(Set<String> things) {
  private static final File OPEN_FILES = new File("/proc/self/fd");
  private static final File TEMPORARY = new File(System.getProperty("java.io.tmpdir"));
  private static final String SPILL_FOLDER = "quern-spill-" + ProcessHandle.current().pid() + "-";

  /** By its ending, or by lying in a spill folder or a test's own. */
  private static final Pattern DATA_FILE =
      Pattern.compile("\\.(parquet|csv|json|gz|spill)\\b|/junit-?\\d+/|/" + SPILL_FOLDER);

  static Holdings now() {
    Set<String> things = new TreeSet<>();
    for (Thread thread : threads()) {
      if (thread.getName().startsWith("quern")) {
        things.add("thread " + thread.getName() + " #" + thread.getId());
      }
    }
    for (String name : namesIn(TEMPORARY)) {
      if (name.startsWith(SPILL_FOLDER)) {
        things.add("folder " + name);
      }
    }
    for (String descriptor : namesIn(OPEN_FILES)) {
      String file = target(OPEN_FILES.toPath().resolve(descriptor));
      if (!file.endsWith(".jar") && DATA_FILE.matcher(file).find()) {
        things.add("open file " + file + " #" + descriptor);
      }
    }
    return new Holdings(things);
  }

  /** Fails if more is held than then. A thread that has been told to end takes a moment to. */
  void assertNothingAdded(Duration patience) throws InterruptedException {
    long end = System.nanoTime() + patience.toNanos();
    for (long pause = 1; ; pause = Math.min(2 * pause, 50)) {
      Set<String> added = now().things();
      added.removeAll(things);
      if (added.isEmpty()) {
        return;
      }
      if (System.nanoTime() - end > 0) {
        throw new AssertionError("Leaked: " + added);
      }
      Thread.sleep(pause);
    }
  }

  /** Unlike {@link Thread#getAllStackTraces}, this stops none of them. */
  private static List<Thread> threads() {
    ThreadGroup root = Thread.currentThread().getThreadGroup();
    while (root.getParent() != null) {
      root = root.getParent();
    }
    Thread[] all = new Thread[2 * root.activeCount() + 16];
    return Arrays.asList(all).subList(0, root.enumerate(all));
  }

  private static String[] namesIn(File folder) {
    return Objects.requireNonNullElse(folder.list(), new String[0]);
  }

  private static String target(Path descriptor) {
    try {
      return Files.readSymbolicLink(descriptor).toString();
    } catch (IOException closedMeanwhile) {
      return "";
    }
  }
}
