package quern;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import quern.error.ErrorCode;
import quern.rdd.Determinism;
import quern.rdd.Lineage;
import quern.rdd.RddContext;
import quern.rdd.SchedulerEvent;
import quern.rdd.ShuffleDependency;
import quern.rdd.scheduler.LocalBackend;

/** Queries whose rows would not come out the same again lose a map output, at each task in turn. */
class UnrepeatableRowsTest {
  private static final String RANDOM =
      "(SELECT id, rand() AS r FROM (SELECT id FROM range(300) UNION ALL SELECT id FROM range(300, 600)))";

  /** The count and the sum of the ids. */
  private static final String EACH_ONCE = "[600,179700]";

  private final Quern quern = Quern.builder().config("threads", 2).config("batch.rows", 16).open();
  private final RddContext context = quern.rddContext();

  @AfterEach
  void close() {
    quern.close();
  }

  /** Loses an output of each shuffle that a stage reads, when the task with a number starts. */
  private final class Loss implements Consumer<SchedulerEvent> {
    private final AtomicInteger countdown;
    private volatile List<ShuffleDependency<?, ?>> inputs = List.of();

    Loss(int task) {
      countdown = new AtomicInteger(task);
    }

    @Override
    public void accept(SchedulerEvent event) {
      if (event instanceof SchedulerEvent.StageStarted stage) {
        inputs = Lineage.parentShuffles(stage.rdd(), cut -> false);
      } else if (event instanceof SchedulerEvent.TaskStarted
          && !inputs.isEmpty()
          && countdown.getAndDecrement() == 0) {
        inputs.forEach(input -> ((LocalBackend) context.backend()).loseMapOutput(input, 0));
      }
    }
  }

  private void assertUnderEveryLoss(String expected, Supplier<Object> answer) {
    int task = 0;
    for (boolean struck = true; struck; task++) {
      Loss loss = new Loss(task);
      context.addListener(loss);
      assertThat(answer.get()).as("a loss at task %d", task).hasToString(expected);
      context.removeListener(loss);
      struck = loss.countdown.get() < 0;
    }
    assertThat(task).isGreaterThan(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0  | SELECT count(*), sum(i) FROM (SELECT max(id) AS i FROM $ GROUP BY r, id)
          0  | SELECT count(*), sum(i) FROM (SELECT max(id) AS i FROM (SELECT id, uuid() AS u FROM range(600)) GROUP BY u)
          0  | SELECT count(*), sum(id) FROM (SELECT id, row_number() OVER (PARTITION BY r ORDER BY id) AS n FROM $) WHERE n > 0
          0  | WITH w AS $ SELECT count(*), sum(a.id) FROM w a JOIN w b ON a.r = b.r AND a.id - b.id = 0
          1m | WITH w AS $ SELECT count(*), sum(a.id) FROM w a JOIN w b ON a.r = b.r AND a.id - b.id = 0
          """)
  void aQueryStartsOver(String broadcastLimit, String sql) {
    quern.sql("SET rules.off = self-join");
    quern.sql("SET broadcast.limit = " + broadcastLimit);
    assertUnderEveryLoss(EACH_ONCE, () -> quern.sql(sql.replace("$", RANDOM)).first());
  }

  @Test
  void rowsAreDealtOutAgainIfTheirOrderCanVary() {
    DataFrame numbers = quern.sql("SELECT id FROM range(600)");
    assertThat(numbers.repartition(3).javaRDD().determinism()).isEqualTo(Determinism.DETERMINATE);
    assertThat(numbers.distinct().repartition(3).javaRDD().determinism())
        .isEqualTo(Determinism.INDETERMINATE);
    assertUnderEveryLoss(
        EACH_ONCE, () -> scattered().repartition(5).selectExpr("count(*)", "sum(id)").first());
  }

  @Test
  void thePairsAndTheMarksOfAnOuterJoinComeFromOneTry() {
    String sql =
        """
        SELECT count(*), sum(id) FROM (SELECT /*+ BROADCAST(a) */ a.id, b.id AS other
          FROM range(600) a LEFT JOIN range(6000) b ON a.id = b.id AND rand() < 0.5 + (a.id - b.id))""";
    assertUnderEveryLoss(EACH_ONCE, () -> quern.sql(sql).first());
  }

  @Test
  void aWriteStartsOverAndCommitsOneTry(@TempDir Path folder) {
    String path = folder.resolve("t").toString();
    assertUnderEveryLoss(
        EACH_ONCE,
        () -> {
          scattered().write().mode("overwrite").parquet(path);
          return quern.read().parquet(path).selectExpr("count(*)", "sum(id)").first();
        });
  }

  @Test
  void aResultThatHasGivenRowsFails() {
    Loss loss = new Loss(Integer.MAX_VALUE);
    context.addListener(loss);
    Iterator<Row> rows =
        quern
            .sql("SELECT id, rand() AS r FROM range(20000)")
            .repartition(8, Functions.col("r"))
            .toLocalIterator();
    rows.next();
    loss.countdown.set(0);
    FrameFixture.assertFails(
        ErrorCode.UNREPEATABLE_ROWS_LOST, () -> rows.forEachRemaining(row -> {}));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DETERMINATE   | SELECT id + 1 FROM range(99) WHERE id > 3
          UNORDERED     | SELECT count(*), sum(id), max(id) FROM range(99) GROUP BY id % 7
          UNORDERED     | SELECT rank() OVER (ORDER BY id % 7), sum(id) OVER (ORDER BY id % 7) FROM range(99)
          INDETERMINATE | SELECT id FROM range(99) WHERE rand() < 0.5
          INDETERMINATE | SELECT id FROM range(99) TABLESAMPLE (50 PERCENT)
          INDETERMINATE | SELECT monotonically_increasing_id() FROM range(99)
          INDETERMINATE | SELECT transform(array(id), x -> rand()) FROM range(99)
          INDETERMINATE | SELECT first(id) FROM range(99) GROUP BY id % 7
          INDETERMINATE | SELECT sum(id / 3) FROM range(99) GROUP BY id % 7
          INDETERMINATE | SELECT row_number() OVER (ORDER BY id % 7) FROM range(99)
          INDETERMINATE | SELECT DISTINCT id % 7 FROM range(99) LIMIT 3
          """)
  void theLevelOfAQuery(Determinism level, String sql) {
    assertThat(quern.sql(sql).javaRDD().determinism()).isEqualTo(level);
  }

  private DataFrame scattered() {
    return quern.sql("SELECT * FROM " + RANDOM).repartition(4, Functions.col("r"));
  }
}
