package quern;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.Functions.col;
import static quern.Functions.desc;
import static quern.Functions.row_number;
import static quern.Functions.sum;

import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import quern.error.ErrorCode;

/** DataFrames get the plans that SQL does, at any length. */
class DataFramePlanTest extends FrameFixture {
  private DataFrame events() {
    quern.sql(
        "CREATE TABLE events AS SELECT id, id % 100 AS k, id * 7 % 1000 AS v FROM range(20000)");
    return quern.table("events");
  }

  private void assertSamePlan(DataFrame frame, String sql) {
    assertThat(frame.explainString()).isEqualTo(quern.sql(sql).explainString());
    assertThat(frame.collectAsList())
        .containsExactlyInAnyOrderElementsOf(quern.sql(sql).collectAsList());
  }

  @Test
  void filtersAggregatesAndTopN() {
    assertSamePlan(
        events()
            .withColumn("w", col("v").multiply(2))
            .filter(col("k").lt(10))
            .groupBy("k")
            .agg(sum("w").as("total"))
            .orderBy(desc("total"))
            .limit(3),
        "SELECT k, sum(w) AS total FROM (SELECT *, v * 2 AS w FROM events) WHERE k < 10 GROUP BY k ORDER BY total DESC LIMIT 3");
  }

  @Test
  void aSelfJoinBecomesAWindow() {
    DataFrame a = events().as("a");
    DataFrame b = quern.table("events").as("b");
    DataFrame running =
        a.join(b, a.col("k").equalTo(b.col("k")).and(b.col("id").leq(a.col("id"))))
            .groupBy(a.col("k"), a.col("id"))
            .agg(sum(b.col("v")).as("total"));
    assertSamePlan(
        running,
        "SELECT a.k, a.id, sum(b.v) AS total FROM events a JOIN events b ON a.k = b.k AND b.id <= a.id GROUP BY a.k, a.id");
    assertThat(occurrences("Scan", running)).isOne();
    assertThat(occurrences("Window", running)).isOne();
  }

  @Test
  void aReusedFrameIsRecognisedAsOneRelation() {
    DataFrame numbered =
        events().withColumn("n", row_number().over(Window.partitionBy("k").orderBy("id")));
    DataFrame before = numbered.as("before");
    DataFrame pairs =
        numbered
            .join(
                before,
                numbered
                    .col("k")
                    .equalTo(before.col("k"))
                    .and(numbered.col("n").equalTo(before.col("n").plus(1))),
                "left")
            .select(numbered.col("id"), before.col("v"));
    assertSamePlan(
        pairs,
        """
        WITH t AS (SELECT *, row_number() OVER (PARTITION BY k ORDER BY id) AS n FROM events)
        SELECT a.id, b.v FROM t a LEFT JOIN t b ON a.k = b.k AND a.n = b.n + 1""");
    assertThat(pairs.explainString()).contains("lag(").doesNotContain("HashJoin");
  }

  @Test
  void hintsReachTheJoin() {
    DataFrame events = events();
    assertThat(events.join(quern.range(5).hint("shuffle_hash"), "id").explainString())
        .contains("left: Shuffle, right: Shuffle");
  }

  @Test
  void aThousandNewColumnsAreOneProjection() {
    DataFrame wide = repeat(1000, (frame, i) -> frame.withColumn("c" + i, col("id").plus(i)));
    assertThat(occurrences("Project", wide)).isOne();
    assertThat(wide.first().getLong(1000)).isEqualTo(999);
  }

  @Test
  void aThousandColumnsThatEachReadTheLast() {
    DataFrame wide =
        repeat(
            1000,
            (frame, i) -> frame.withColumn("c" + i, col(i == 0 ? "id" : "c" + (i - 1)).plus(1)));
    assertThat(wide.first().getLong(1000)).isEqualTo(1000);
    assertRows(repeat(1000, (frame, i) -> frame.withColumn("id", col("id").plus(1))))
        .containsExactly("[1000]", "[1001]");
  }

  @Test
  void framesThatDoubleAtEachStepStaySmall() {
    assertRows(repeat(30, (frame, i) -> frame.union(frame).distinct()))
        .containsExactlyInAnyOrder("[0]", "[1]");
    assertRows(repeat(60, (frame, i) -> frame.withColumn("id", col("id").plus(col("id")))))
        .containsExactly("[0]", "[" + (1L << 60) + "]");
  }

  @Test
  void aColumnThatIsTooDeepOrTooLargeIsRefused() {
    assertFails(
        ErrorCode.LIMIT_EXCEEDED,
        () ->
            Stream.iterate(col("id"), column -> column.plus(1))
                .skip(3000)
                .findFirst()
                .orElseThrow());
    assertFails(
        ErrorCode.LIMIT_EXCEEDED,
        () ->
            Stream.iterate(col("id"), column -> column.plus(column))
                .skip(60)
                .findFirst()
                .orElseThrow());
    Column deepest =
        Stream.iterate(col("id"), column -> column.plus(1)).skip(2400).findFirst().orElseThrow();
    assertRows(sales.limit(1).select(deepest)).containsExactly("[2401]");
    assertThat(deepest.toString()).endsWith(" + 1) + 1)");
    Column any =
        IntStream.range(3, 3000).mapToObj(col("id")::equalTo).reduce(Column::or).orElseThrow();
    assertThat(sales.filter(any).count()).isEqualTo(3);
  }

  private DataFrame repeat(int times, BiFunction<DataFrame, Integer, DataFrame> step) {
    DataFrame frame = quern.range(2).toDF();
    for (int i = 0; i < times; i++) {
      frame = step.apply(frame, i);
    }
    return frame;
  }
}
