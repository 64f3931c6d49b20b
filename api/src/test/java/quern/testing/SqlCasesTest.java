package quern.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Queries of kinds that other engines got wrong, each beside its rows or the line ERROR. */
class SqlCasesTest {
  private static final Path CASES = Path.of("src/test/resources/sql-cases");

  static List<String> cases() throws IOException {
    try (Stream<Path> files = Files.list(CASES)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.endsWith(".sql"))
          .map(name -> name.replace(".sql", ""))
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest(name = "{0}", quoteTextArguments = false)
  @MethodSource("cases")
  void givesItsAnswer(String name) throws IOException, SQLException {
    String sql = Files.readString(CASES.resolve(name + ".sql"));
    List<String> answer = Files.readAllLines(CASES.resolve(name + ".answer"));
    for (Setup setup : Setup.chosen()) {
      try (Connection connection = setup.connect()) {
        if (answer.equals(List.of("ERROR"))) {
          // SQLSTATE classes 21 and 22 are faults in the data, as opposed to refusals and bugs.
          assertThatThrownBy(() -> TextTable.query(connection, sql))
              .as("%s", setup)
              .isInstanceOfSatisfying(
                  SQLException.class,
                  e -> assertThat(e.getSQLState()).as(e.getMessage()).matches("2[12].*"));
        } else {
          List<List<String>> expected =
              answer.stream().map(line -> List.of(line.split("\t", -1))).toList();
          TextTable actual = TextTable.query(connection, sql);
          assertThat(actual.hasRows(expected, false))
              .withFailMessage(
                  "[%s] expected %s\n  but got %s",
                  setup, TextTable.show(expected), TextTable.show(actual.rows()))
              .isTrue();
        }
      }
    }
  }
}
