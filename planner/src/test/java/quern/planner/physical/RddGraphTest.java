package quern.planner.physical;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import quern.execution.plan.Plan;
import quern.execution.runner.QueryResult;
import quern.rdd.OneToOneDependency;
import quern.rdd.Rdd;
import quern.rdd.ShuffleDependency;

/** Checks the dependencies of the RDDs that really run, beside the rows that they give. */
class RddGraphTest {
  private static final String SUMS =
      "(SELECT id % 100 AS k, sum(id) AS v FROM range(1000) GROUP BY 1)";
  private static final String COUNTS =
      "(SELECT id % 50 AS k, count(*) AS v FROM range(500) GROUP BY 1)";
  private static final String AS_WRITTEN = "self-join,join-order";

  @AutoClose private final Engine engine = new Engine();

  @Test
  void joinOfTwoAggregatesOnTheirKeyAddsNoShuffle() {
    for (long limit : new long[] {0, Engine.ANY_SIZE}) {
      try (QueryResult result =
          run(
              "SELECT a.k, a.v, b.v FROM " + SUMS + " a JOIN " + COUNTS + " b ON a.k = b.k",
              limit)) {
        Rdd<?> join = join(result.rdd());
        assertThat(join.dependencies()).hasSize(2).hasOnlyElementsOfType(OneToOneDependency.class);
        assertThat(side(join, 0).partitioner()).isPresent().isEqualTo(side(join, 1).partitioner());
        assertThat(shuffles(result.rdd())).as("one for each aggregate").isEqualTo(2);
        assertThat(Engine.rows(result))
            .containsExactlyInAnyOrderElementsOf(
                LongStream.range(0, 50)
                    .mapToObj(k -> List.<Object>of(k, 10 * k + 4500, 10L))
                    .toList());
      }
    }
  }

  @Test
  void joinWithOneFittingSideShufflesOnlyTheOther() {
    try (QueryResult result =
        run("SELECT r.id, a.v FROM " + SUMS + " a JOIN range(90, 400) r ON a.k = r.id", 0)) {
      Rdd<?> join = join(result.rdd());
      assertThat(join.name()).contains("left: OneToOne, right: Shuffle");
      assertThat(side(join, 0).name()).startsWith("Aggregate final");
      assertThat(side(side(join, 1), 0).dependencies())
          .singleElement()
          .isInstanceOf(ShuffleDependency.class);
      assertThat(side(join, 1).partitioner()).isPresent().isEqualTo(side(join, 0).partitioner());
      assertThat(shuffles(result.rdd())).isEqualTo(2);
      assertThat(Engine.rows(result))
          .containsExactlyInAnyOrderElementsOf(
              LongStream.range(90, 100).mapToObj(k -> List.<Object>of(k, 10 * k + 4500)).toList());
    }
  }

  @Test
  void keyOfAnotherTypeIsShuffledAgain() {
    String narrow =
        "(SELECT CAST(id % 50 AS DECIMAL(5, 1)) AS k, count(*) AS v FROM range(500) GROUP BY 1)";
    try (QueryResult result =
        run("SELECT a.v, b.v FROM " + SUMS + " a JOIN " + narrow + " b ON a.k = b.k", 0)) {
      assertThat(join(result.rdd()).name()).contains("left: Shuffle, right: Shuffle");
      assertThat(Engine.rows(result))
          .containsExactlyInAnyOrderElementsOf(
              LongStream.range(0, 50).mapToObj(k -> List.<Object>of(10 * k + 4500, 10L)).toList());
    }
  }

  @Test
  void keysInAnotherOrderShuffleOneSideToFitTheOther() {
    String left = "(SELECT id % 10 AS p, id % 7 AS q, count(*) AS v FROM range(700) GROUP BY 1, 2)";
    String right = "(SELECT id % 7 AS q, id % 10 AS p, min(id) AS v FROM range(140) GROUP BY 1, 2)";
    try (QueryResult result =
        run(
            "SELECT a.p, a.q, a.v, b.v FROM "
                + left
                + " a JOIN "
                + right
                + " b ON b.q = a.q AND b.p = a.p",
            0)) {
      assertThat(join(result.rdd()).name()).contains("OneToOne").contains("Shuffle");
      assertThat(shuffles(result.rdd())).isEqualTo(3);
      assertThat(Engine.rows(result))
          .containsExactlyInAnyOrderElementsOf(
              LongStream.range(0, 70)
                  .mapToObj(i -> List.<Object>of(i % 10, i % 7, 10L, i))
                  .toList());
    }
  }

  @Test
  void broadcastJoinStreamsItsLargeSideWithNoShuffle() {
    try (QueryResult result =
        run(
            "SELECT a.id FROM range(100000) a JOIN range(3) b ON a.id = b.id * 7",
            Engine.ANY_SIZE)) {
      assertThat(result.rdd().toDebugString())
          .contains("right: Broadcast", "runtime filters: id in");
      assertThat(shuffles(result.rdd())).isZero();
      assertThat(Engine.rows(result)).containsExactly(List.of(0L), List.of(7L), List.of(14L));
    }
  }

  @Test
  void groupingByTheNullFilledKeyOfAnOuterJoinShufflesAgain() {
    String join = " FROM " + SUMS + " a LEFT JOIN " + COUNTS + " b ON a.k = b.k GROUP BY 1";
    try (QueryResult kept = run("SELECT a.k, count(b.v)" + join, 0);
        QueryResult filled = run("SELECT b.k, count(a.v)" + join, 0)) {
      assertThat(shuffles(kept.rdd())).isEqualTo(2);
      assertThat(shuffles(filled.rdd())).isEqualTo(3);
      assertThat(Engine.rows(filled)).hasSize(51).contains(Arrays.asList(null, 50L));
    }
  }

  @Test
  void realSizeTurnsABroadcastIntoAShuffle() {
    Plan plan =
        engine.plan(
            "SELECT count(*), max(b.text) FROM range(5000) a JOIN (SELECT id, repeat('x', id + 1) AS text FROM range(900)) b ON CAST(a.id AS STRING) = CAST(length(b.text) AS STRING)",
            AS_WRITTEN);
    assertThat(engine.explain(plan, 100_000).toString()).contains("Broadcast");
    try (QueryResult result = engine.run(plan, 100_000)) {
      assertThat(result.plan().toString())
          .contains("left: Shuffle, right: Shuffle")
          .doesNotContain("Broadcast");
      assertThat(Engine.rows(result)).containsExactly(List.of(900L, "x".repeat(900)));
    }
  }

  @Test
  void realSizeTurnsAShuffleIntoABroadcast() {
    Plan plan =
        engine.plan(
            "SELECT a.id FROM range(500000) a JOIN (SELECT id FROM range(100000) WHERE sqrt(id) < 1.5) b ON a.id = b.id",
            AS_WRITTEN);
    assertThat(engine.explain(plan, 10_000).toString()).doesNotContain("Broadcast");
    try (QueryResult result = engine.run(plan, 10_000)) {
      assertThat(result.plan().toString()).contains("left: OneToOne, right: Broadcast");
      assertThat(Engine.rows(result)).containsExactly(List.of(0L), List.of(1L), List.of(2L));
    }
  }

  @Test
  void placingShufflesTwiceChangesNothing() {
    Plan once =
        engine.explain(
            engine.plan(
                "SELECT a.k, sum(b.v) FROM "
                    + SUMS
                    + " a FULL JOIN "
                    + COUNTS
                    + " b ON a.v = b.k GROUP BY 1 ORDER BY 2 LIMIT 3",
                ""),
            0);
    assertThat(engine.explain(once, 0).toString()).contains("Shuffle").isEqualTo(once.toString());
  }

  private QueryResult run(String sql, long broadcastLimit) {
    return engine.run(engine.plan(sql, AS_WRITTEN), broadcastLimit);
  }

  private static Rdd<?> side(Rdd<?> rdd, int index) {
    return rdd.dependencies().get(index).rdd();
  }

  private static Rdd<?> join(Rdd<?> rdd) {
    return rdd.dependencies().size() == 2 ? rdd : join(side(rdd, 0));
  }

  private static int shuffles(Rdd<?> rdd) {
    return rdd.dependencies().stream()
        .mapToInt(
            dependency ->
                shuffles(dependency.rdd()) + (dependency instanceof ShuffleDependency ? 1 : 0))
        .sum();
  }
}
