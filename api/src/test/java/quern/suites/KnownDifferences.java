package quern.suites;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Queries of the golden files whose answer may differ from Spark's. In spark-differences.txt a line
 * that starts with {@code #} gives the reason for the lines below it, each of which is a file's
 * name and a piece of a query.
 */
final class KnownDifferences {
  private static final Path LIST = Path.of("src/test/resources/spark-differences.txt");

  private KnownDifferences() {}

  static Verdict excuse(String file, String sql, Verdict verdict) throws IOException {
    if (verdict.kind() != Verdict.Kind.WRONG) {
      return verdict;
    }
    String query = sql.replaceAll("\\s+", " ");
    String reason = "";
    for (String line : Files.readAllLines(LIST)) {
      if (line.startsWith("# ")) {
        reason = line.substring(2);
      } else if (line.startsWith(file + " ") && query.contains(line.substring(file.length() + 1))) {
        return new Verdict(Verdict.Kind.EXCUSED, reason + "\n   " + verdict.evidence());
      }
    }
    return verdict;
  }
}
