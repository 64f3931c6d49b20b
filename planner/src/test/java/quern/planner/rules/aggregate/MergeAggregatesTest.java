package quern.planner.rules.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.planner.algebra.Plans.optimize;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import quern.planner.algebra.FakeTable;
import quern.planner.algebra.Scan;
import quern.planner.algebra.Shared;

class MergeAggregatesTest {
  private static final List<FakeTable> TABLES =
      List.of(
          new FakeTable(
              "visit",
              10_000_000,
              FakeTable.column("guest", 50_000),
              FakeTable.column("room", 100),
              FakeTable.column("nights", 30),
              FakeTable.column("ticket", 10_000_000),
              FakeTable.column("cents", 100_000)),
          new FakeTable(
              "person", 50_000, FakeTable.column("id", 50_000), FakeTable.column("age", 100)));

  @Test
  void scansOnceForSeveralTotals() {
    assertThat(
            scans(
                "SELECT (SELECT sum(cents) FROM visit WHERE room < 9), (SELECT avg(cents) FROM visit WHERE room > 50), (SELECT count(*) FROM visit WHERE cents = 1)"))
        .isEqualTo(1);
  }

  @Test
  void scansOnceForTwoUsesOfAView() {
    assertThat(
            scans(
                "WITH v AS (SELECT room, age, sum(cents) s FROM visit JOIN person ON guest = id GROUP BY room, age) SELECT * FROM v a JOIN v b USING (room) WHERE a.age = 1 AND b.age = 2"))
        .isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT room, sum(cents) FROM visit WHERE nights = 2 AND 9 / cents > 1 GROUP BY room",
        "SELECT room, sum(cents) FROM visit WHERE nights = 2 AND rand() < 0.5 GROUP BY room",
        "SELECT room, first(cents) FROM visit WHERE nights = 2 GROUP BY room",
        "SELECT nights, sum(cents) FROM visit WHERE room = 2 GROUP BY nights",
        "SELECT room, sum(cents) FROM (SELECT * FROM visit LIMIT 9999999) WHERE nights = 2 GROUP BY room"
      })
  void leavesAnAggregateThatDiffersInMoreThanHarmlessFilters(String other) {
    String first = "SELECT room, sum(cents) FROM visit WHERE nights = 1 GROUP BY room UNION ALL ";
    assertThat(scans(first + "SELECT room, max(cents) FROM visit WHERE nights = 2 GROUP BY room"))
        .isEqualTo(1);
    assertThat(scans(first + other)).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"LEFT JOIN", "LEFT ANTI JOIN", "LEFT SEMI JOIN"})
  void leavesJoinsWhoseMatchesDiffer(String join) {
    String query = "SELECT stddev(cents) FROM visit " + join + " person ON guest = id AND age = ";
    assertThat(scans(query + "1 UNION ALL " + query + "2")).isEqualTo(2);
  }

  @Test
  void leavesAggregatesThatWouldSaveLittle() {
    assertThat(
            scans(
                "SELECT (SELECT sum(cents) FROM visit WHERE room < 90), (SELECT sum(guest) FROM visit WHERE nights > 2)"))
        .isEqualTo(2);
    String query = "SELECT ticket, sum(cents) FROM visit WHERE room > %d GROUP BY ticket";
    assertThat(scans(query.formatted(1) + " UNION ALL " + query.formatted(2))).isEqualTo(2);
  }

  private static int scans(String sql) {
    List<RelNode> scans = new ArrayList<>();
    count(optimize(sql, TABLES, "self-join").plan(), new HashSet<>(), scans);
    return scans.size();
  }

  private static void count(RelNode rel, Set<Integer> shared, List<RelNode> scans) {
    if (rel instanceof Scan scan && scan.source().name().equals("visit")) {
      scans.add(rel);
    } else if (!(rel instanceof Shared once) || shared.add(once.sharedId())) {
      rel.getInputs().forEach(input -> count(input, shared, scans));
    }
  }
}
