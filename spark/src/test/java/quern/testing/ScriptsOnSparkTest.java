package quern.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import quern.spark.Contexts;

/**
 * Runs SQL scripts on Spark. {@code -Dscripts=a,b} names files or folders, {@code -Dmaster} a
 * cluster and {@code -Dsetup} the settings.
 */
class ScriptsOnSparkTest {
  private static final Path ROOT = Path.of("../api/src/test/resources/sql");
  private static final String MASTER = System.getProperty("master", "local[2]");
  private static SparkContext spark;

  @BeforeAll
  static void start() {
    spark = new SparkContext(Contexts.conf(MASTER));
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  static List<Path> scripts() throws IOException {
    List<Path> scripts = new ArrayList<>();
    for (String name :
        System.getProperty("scripts", "analysis/joins.slt,files/buckets.slt").split(",")) {
      try (Stream<Path> files = Files.walk(ROOT.resolve(name))) {
        files.filter(file -> file.toString().endsWith(".slt")).sorted().forEach(scripts::add);
      }
    }
    return scripts;
  }

  @ParameterizedTest
  @MethodSource("scripts")
  void passes(Path script, @TempDir Path scratch) throws IOException, SQLException {
    Setup setup = Setup.named(System.getProperty("setup", "default"));
    String text =
        Files.readString(script).replace("src/test/resources", "../api/src/test/resources");
    // A cluster cuts work otherwise, so its plans differ.
    List<Script.Step> steps =
        Script.parse(text.lines().toList()).stream()
            .filter(step -> !step.kind().equals("explain"))
            .toList();
    try (Connection connection = setup.connect()) {
      Databases.execute(connection, List.of("SET master = '" + MASTER + "'"));
      List<String> failures = new ScriptRunner(connection, scratch).run(steps, setup);
      assertThat(failures)
          .withFailMessage(() -> script + "\n" + String.join("\n", failures))
          .isEmpty();
    }
  }
}
