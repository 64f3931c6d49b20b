package quern.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Shows that each kind of check can fail. DuckDB stands in for the engine. */
class ScriptRunnerTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "query;VALUES (1, 'a'), (2, NULL), (3, '');----;3 | (empty);1 | a;2 | NULL",
        "query ordered names INTEGER, decimal(2, 1);SELECT 1 AS k, 1.5 AS x;----;k | x;1 | 1.5",
        "query;SELECT 1 / 3;----;0.3333333333",
        "query;SELECT 1 WHERE false;----",
        "query error DIVIDE_BY_ZERO by zero;SELECT error('[DIVIDE_BY_ZERO] by zero')",
        "explain;SELECT 1;----;count 1 physical_plan;lacks Shuffle",
        "skipif default;statement ok;nonsense"
      })
  void passes(String script) throws Exception {
    assertThat(failures(script)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "query;VALUES (1), (1), (2);----;1;2;2",
        "query;SELECT 1;----",
        "query ordered;VALUES (1), (2);----;2;1",
        "query names;SELECT 1 AS k;----;j;1",
        "query BIGINT;SELECT 1;----;1",
        "query;SELECT 1.50;----;1.5",
        "query;SELECT 1 / 3;----;0.333333",
        "query error DIVIDE_BY_ZERO;SELECT 1",
        "query error CAST_OVERFLOW;SELECT error('[DIVIDE_BY_ZERO] by zero')",
        "query error DIVIDE_BY_ZERO by one;SELECT error('[DIVIDE_BY_ZERO] by zero')",
        "explain;SELECT 1;----;contains Shuffle",
        "explain;SELECT 1;----;lacks physical_plan",
        "explain;SELECT 1;----;count 2 physical_plan",
        "onlyif default;statement ok;nonsense",
        "qeury;SELECT 1"
      })
  void fails(String script) throws Exception {
    assertThat(failures(script)).singleElement().asString().startsWith("line 1");
  }

  private static List<String> failures(String script) throws IOException, SQLException {
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:")) {
      return new ScriptRunner(duckDb, Path.of("target"))
          .run(Script.parse(List.of(script.split(";"))), Setup.DEFAULT);
    }
  }
}
