package quern.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs each script under src/test/resources/sql, or those that {@code -Dscripts=a,b} names. */
class SqlScriptTest {
  @TestFactory
  Stream<DynamicTest> scripts(@TempDir Path scratch) throws IOException {
    List<Path> scripts = new ArrayList<>();
    for (String root : System.getProperty("scripts", "src/test/resources/sql").split(",")) {
      try (Stream<Path> files = Files.walk(Path.of(root))) {
        files.filter(file -> file.toString().endsWith(".slt")).sorted().forEach(scripts::add);
      }
    }
    return scripts.stream()
        .map(
            script ->
                DynamicTest.dynamicTest(
                    script.getFileName().toString(), () -> run(script, scratch)));
  }

  @Test
  void runsTheManualsExample(@TempDir Path scratch) throws IOException, SQLException {
    String example =
        Files.readString(Path.of("../docs/testing.md")).split("```slt\n")[1].split("```")[0];
    run(Files.writeString(scratch.resolve("example.slt"), example), scratch);
  }

  private static void run(Path script, Path scratch) throws IOException, SQLException {
    List<Script.Step> steps = Script.parse(Files.readAllLines(script));
    // A step that fails in the same way under several setups is reported once.
    Map<String, List<Setup>> failures = new LinkedHashMap<>();
    for (Setup setup : Setup.chosen()) {
      List<String> found = new ArrayList<>();
      try (Connection connection = setup.connect()) {
        found.addAll(
            new ScriptRunner(connection, Files.createTempDirectory(scratch, "script"))
                .run(steps, setup));
      } catch (SQLException | RuntimeException | AssertionError e) {
        found.add("opening or closing the session: " + Databases.describe(e));
      }
      found.forEach(
          failure -> failures.computeIfAbsent(failure, key -> new ArrayList<>()).add(setup));
    }
    StringJoiner report =
        new StringJoiner("\n", failures.size() + " failures in " + script.getFileName() + "\n", "");
    failures.forEach((failure, setups) -> report.add(setups + " " + failure));
    assertThat(failures).withFailMessage(report::toString).isEmpty();
  }
}
