package quern;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.sql.Date;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.LocalDate;
import java.time.Period;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import quern.rdd.CloseableIterator;

class QuernTest {
  private final Quern quern = Quern.builder().config("threads", 2).open();

  @AfterEach
  void close() {
    quern.close();
  }

  @Test
  void givesValuesAsSparkDoes() {
    Row row =
        only(
            "SELECT 1Y, 2S, 3 AS n, 4L, 1.5F, 2.5D, 1.10, 'é', DATE '2024-02-29', TIMESTAMP '1970-01-01 00:00:01', true, NULL");
    assertThat(IntStream.range(0, row.size()).mapToObj(row::get))
        .containsExactly(
            (byte) 1,
            (short) 2,
            3,
            4L,
            1.5f,
            2.5,
            new BigDecimal("1.10"),
            "é",
            Date.valueOf("2024-02-29"),
            new Timestamp(1000),
            true,
            null);
    assertThat(row.getLong(2)).isEqualTo(3);
    assertThat(row.<Integer>getAs("N")).isEqualTo(3);
    assertThat(row.getLocalDate(8)).isEqualTo(LocalDate.of(2024, 2, 29));
    assertThatThrownBy(() -> row.getInt(3)).hasMessageContaining("getInt cannot read the BIGINT");
    assertThatThrownBy(() -> row.getInt(11)).hasMessageContaining("is NULL");
    assertThatThrownBy(() -> row.get(12)).hasMessageContaining("no column 12");
  }

  @Test
  void givesNestedValuesAndIntervals() {
    Row row =
        only(
            "SELECT array(1, NULL), map('k', array(2L)), named_struct('a', 1, 'b', 'x'), INTERVAL 14 MONTHS, INTERVAL 90 MINUTES");
    assertThat(row.getList(0)).containsExactly(1, null);
    assertThat(row.getJavaMap(1)).isEqualTo(Map.of("k", List.of(2L)));
    assertThat(row.getStruct(2)).hasToString("[1,x]");
    assertThat(row.get(3)).isEqualTo(Period.of(1, 2, 0));
    assertThat(row.get(4)).isEqualTo(Duration.ofMinutes(90));
  }

  @Test
  void bindsParameters() {
    assertThat(only("SELECT ? + 1, ?, ?, ?", 1, "'; --", List.of(1, 2), null))
        .hasToString("[2,'; --,[1, 2],null]");
    assertThat(
            quern
                .sql("SELECT :a * :a FROM IDENTIFIER(:f)(1)", Map.of("a", 3, "f", "range"))
                .collectAsList())
        .hasToString("[[9]]");
    assertThatThrownBy(() -> quern.sql("SELECT :a", Map.of()))
        .hasMessageContaining("[UNBOUND_SQL_PARAMETER] The parameter :a");
    assertThatThrownBy(() -> quern.sql("SELECT ?", 1, 2)).hasMessageContaining("got 2 values");
    assertThatThrownBy(() -> quern.sql("SELECT ?", new Object()))
        .hasMessageContaining("No SQL type");
  }

  @Test
  void checksAQueryAtOnceAndRunsItAtEachAction() {
    assertThatThrownBy(() -> quern.sql("SELECT nope")).hasMessageContaining("[UNRESOLVED_COLUMN]");
    quern.sql("CREATE TABLE t (a INT)");
    DataFrame frame = quern.sql("SELECT a, a FROM t");
    assertThat(frame.columns()).containsExactly("a", "a");
    assertThat(frame.count()).isZero();
    quern.sql("INSERT INTO t VALUES (1), (2)");
    assertThat(frame.count()).isEqualTo(2);
  }

  @Test
  void aFrameKeepsTheViewThatItWasMadeFrom() {
    quern.sql("CREATE TEMP VIEW v AS SELECT 1");
    DataFrame frame = quern.sql("SELECT * FROM v");
    quern.sql("CREATE OR REPLACE TEMP VIEW v AS SELECT 'other'");
    assertThat(frame.collectAsList()).hasToString("[[1]]");
  }

  @Test
  void aFrameOutlivesTheCacheOfItsView() {
    quern.sql("CACHE TABLE v AS SELECT 1");
    DataFrame frame = quern.sql("TABLE v");
    quern.sql("UNCACHE TABLE v");
    assertThat(frame.count()).isEqualTo(1);
  }

  @Test
  void readersSeeOneVersionOfATableThatIsBeingReplaced() {
    quern.sql("CREATE TABLE t AS SELECT 0 AS v FROM range(5000)");
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(
            () ->
                IntStream.range(0, 30)
                    .forEach(
                        i ->
                            quern.sql(
                                "CREATE OR REPLACE TABLE t AS SELECT ? AS v FROM range(5000)", i)));
    while (!writer.isDone()) {
      assertThat(only("SELECT count(*), max(v) - min(v) FROM t")).hasToString("[5000,0]");
    }
    writer.join();
  }

  @Test
  void anOpenResultKeepsTheRowsOfADroppedTable() {
    quern.sql("CREATE TABLE t AS SELECT id FROM range(300000)");
    try (CloseableIterator<Row> rows = quern.sql("SELECT id FROM t").toLocalIterator()) {
      quern.sql("DROP TABLE t");
      quern.sql("CREATE TABLE t AS SELECT -id AS id FROM range(300000)");
      assertThat(rows.toList().stream().mapToLong(row -> row.getLong(0)).sum())
          .isEqualTo(299_999L * 150_000);
    }
  }

  @Test
  void showsRowsInSparksLayout() {
    assertThat(
            quern
                .sql("SELECT id, 'abcdefghijklmnopqrstuvwxyz' AS s, NULL AS n FROM range(3)")
                .showString(2, 20, false))
        .isEqualTo(
            """
            +---+--------------------+----+
            | id|                   s|   n|
            +---+--------------------+----+
            |  0|abcdefghijklmnopq...|NULL|
            |  1|abcdefghijklmnopq...|NULL|
            +---+--------------------+----+
            only showing top 2 rows""");
  }

  @Test
  void showsTheRddsThatRun() {
    assertThat(
            quern.sql("SELECT id % 1000, count(*) FROM range(100000) GROUP BY 1").toDebugString())
        .contains("Shuffle");
  }

  @Test
  void closingStopsOpenResultsAndRefusesMore() {
    CloseableIterator<Row> rows = quern.sql("SELECT * FROM range(1000000000000)").toLocalIterator();
    assertThat(rows.next().getLong(0)).isZero();
    quern.close();
    assertThatThrownBy(rows::next).hasMessageContaining("[CANCELLED]");
    assertThatThrownBy(() -> quern.sql("SELECT 1")).hasMessageContaining("[ALREADY_CLOSED]");
  }

  private Row only(String sql, @Nullable Object... arguments) {
    List<Row> rows = quern.sql(sql, arguments).collectAsList();
    assertThat(rows).hasSize(1);
    return rows.get(0);
  }
}
