package quern.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import quern.error.ErrorCode;
import quern.testing.Script.Step;
import quern.tpch.Answer;

/** Runs a {@link Script} in one session and says which of its steps failed. */
final class ScriptRunner {
  private static final Pattern QUERY_OPTIONS =
      Pattern.compile("(ordered\\b)?\\s*(names\\b)?\\s*(.*)");
  private static final Pattern ERROR_OPTIONS = Pattern.compile("error\\s+(\\w+)\\s*(.*)");
  private static final Pattern PLAN_CHECK = Pattern.compile("(contains|lacks|count (\\d+)) (.+)");

  private final Connection connection;
  private final Path scratch;

  ScriptRunner(Connection connection, Path scratch) {
    this.connection = connection;
    this.scratch = scratch;
  }

  /** A message for each step that failed. */
  List<String> run(List<Step> steps, Setup setup) throws IOException {
    List<String> failures = new ArrayList<>();
    for (Step step : steps) {
      String problem;
      try {
        problem = step.setups().contains(setup) ? check(step, setup) : null;
      } catch (SQLException | RuntimeException | AssertionError e) {
        problem = Databases.describe(e);
      }
      if (problem != null) {
        failures.add("line %d: %s\n  %s".formatted(step.line(), step.sql(), problem));
      }
    }
    return failures;
  }

  private @Nullable String check(Step step, Setup setup) throws IOException, SQLException {
    String sql = step.sql().replace("${TMP}", scratch.toString());
    Matcher error = ERROR_OPTIONS.matcher(step.options());
    if (error.matches()) {
      return checkError(sql, ErrorCode.valueOf(error.group(1)), error.group(2));
    }
    return switch (step.kind()) {
      case "statement" ->
          step.options().equals("ok") ? execute(List.of(sql)) : "expected `ok` or `error CODE`";
      case "tpch" -> {
        setup.addTpch(connection);
        yield null;
      }
      case "query" -> checkRows(TextTable.query(connection, sql), step);
      case "explain" -> checkPlan(TextTable.query(connection, "EXPLAIN " + sql), step.expected());
      default -> "unknown record: " + step.kind();
    };
  }

  private @Nullable String execute(List<String> statements) throws SQLException {
    Databases.execute(connection, statements);
    return null;
  }

  private @Nullable String checkError(String sql, ErrorCode code, String fragment) {
    try (Statement statement = connection.createStatement()) {
      if (statement.execute(sql)) {
        Answer.read(statement.getResultSet());
      }
      return "expected " + code + ", but the statement succeeded";
    } catch (SQLException e) {
      return Databases.hasCode(e, code) && e.getMessage().contains(fragment)
          ? null
          : "expected %s %s, but got %s".formatted(code, fragment, Databases.describe(e));
    }
  }

  private static @Nullable String checkRows(TextTable table, Step step) {
    Matcher options = QUERY_OPTIONS.matcher(step.options());
    assertThat(options.matches()).isTrue();
    String types = String.join(", ", table.types());
    if (!options.group(3).isEmpty() && !normalize(options.group(3)).equals(normalize(types))) {
      return "expected types %s, but got %s".formatted(options.group(3), types);
    }
    List<List<String>> expected = new ArrayList<>();
    step.expected().forEach(line -> expected.add(cells(line, table.names().size())));
    if (options.group(2) != null && !expected.remove(0).equals(table.names())) {
      return "expected names %s, but got %s".formatted(step.expected().get(0), table.names());
    }
    List<List<String>> rows =
        table.rows().stream().map(row -> row.stream().map(ScriptRunner::escape).toList()).toList();
    return new TextTable(table.names(), table.types(), rows)
            .hasRows(expected, options.group(1) != null)
        ? null
        : "expected %s\n  but got %s".formatted(TextTable.show(expected), TextTable.show(rows));
  }

  private static @Nullable String checkPlan(TextTable table, List<String> checks) {
    String plan = table.rows().stream().map(row -> row.get(0)).collect(Collectors.joining("\n"));
    for (String line : checks) {
      Matcher check = PLAN_CHECK.matcher(line);
      if (!check.matches()) {
        return "unknown check of a plan: " + line;
      }
      long found = Pattern.compile(check.group(3), Pattern.LITERAL).matcher(plan).results().count();
      boolean holds =
          switch (check.group(1)) {
            case "contains" -> found > 0;
            case "lacks" -> found == 0;
            default -> found == Integer.parseInt(check.group(2));
          };
      if (!holds) {
        return "expected `%s`, but found %d in\n%s".formatted(line, found, plan.indent(4));
      }
    }
    return checks.isEmpty() ? "the record checks nothing" : null;
  }

  private static List<String> cells(String line, int columns) {
    return columns == 1
        ? List.of(line)
        : List.of(line.split(line.contains("\t") ? "\t" : " \\| ", -1));
  }

  private static String escape(String cell) {
    return cell.isEmpty() ? "(empty)" : cell.replace("\n", "\\n").replace("\t", "\\t");
  }

  private static String normalize(String types) {
    return types.replaceAll("[\\s`:]", "").toUpperCase(Locale.ROOT);
  }
}
