package quern;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import quern.sql.Limits;

/** Statements at the stated limits run, and those past them are refused by name. */
class StatementSizeTest {
  private static final int BRACKETS = Limits.MAX_BRACKETS;

  static Stream<Arguments> withinTheLimits() {
    return Stream.of(
        Arguments.of(
            "IN",
            "SELECT count(*) FROM range(9) WHERE id IN ("
                + join(100_000, i -> "" + 2 * i, ",")
                + ")",
            5),
        Arguments.of(
            "columns",
            "SELECT c1999 FROM (SELECT "
                + join(2_000, i -> "id + " + i + " AS c" + i, ",")
                + " FROM range(1))",
            1999),
        Arguments.of(
            "UNION",
            "SELECT count(*) FROM (" + join(500, i -> "SELECT " + i, " UNION ALL ") + ")",
            500),
        Arguments.of(
            "CASE",
            "SELECT CASE "
                + join(500, i -> "WHEN id = " + i + " THEN " + -i, " ")
                + " END FROM range(499, 500)",
            -499),
        Arguments.of(
            "OR",
            "SELECT count(*) FROM range(9) WHERE " + join(2_000, i -> "id = " + 2 * i, " OR "),
            5),
        Arguments.of("sum", "SELECT " + join(2_400, i -> "id", " + ") + " FROM range(1, 2)", 2400),
        Arguments.of(
            "calls",
            "SELECT "
                + "abs(".repeat(BRACKETS)
                + "id"
                + ")".repeat(BRACKETS)
                + " FROM range(-7, -6)",
            7),
        Arguments.of(
            "subqueries",
            "SELECT id + 1 AS id FROM (".repeat(BRACKETS - 1)
                + "SELECT id FROM range(1)"
                + ")".repeat(BRACKETS - 1),
            499));
  }

  static Stream<Arguments> pastTheLimits() {
    return Stream.of(
        Arguments.of(
            "brackets", "SELECT " + "(".repeat(BRACKETS + 1) + "1" + ")".repeat(BRACKETS + 1)),
        Arguments.of("sum", "SELECT 1" + " + 1".repeat(Limits.MAX_DEPTH)),
        Arguments.of("NOT", "SELECT " + "NOT ".repeat(20_000) + "true"),
        Arguments.of(
            "CASE",
            "SELECT "
                + "CASE WHEN true THEN ".repeat(Limits.MAX_DEPTH)
                + "1"
                + " END".repeat(Limits.MAX_DEPTH)),
        Arguments.of("joins", "SELECT 1 FROM t" + ", t".repeat(Limits.MAX_DEPTH)),
        Arguments.of("EXCEPT", "SELECT 1" + " EXCEPT SELECT 1".repeat(Limits.MAX_DEPTH)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource
  void withinTheLimits(String name, String sql, long expected) {
    try (Quern quern = Quern.builder().open()) {
      assertThat(quern.sql(sql).collectAsList().get(0).getLong(0)).as(name).isEqualTo(expected);
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource
  void pastTheLimits(String name, String sql) {
    for (String dialect : List.of("spark", "standard")) {
      try (Quern quern = Quern.builder().config("dialect", dialect).open()) {
        assertThatThrownBy(() -> quern.sql(sql))
            .as(name)
            .hasMessageStartingWith("[LIMIT_EXCEEDED]")
            .hasNoCause();
      }
    }
  }

  private static String join(int count, IntFunction<String> item, String separator) {
    return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(separator));
  }
}
