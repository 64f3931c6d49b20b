package quern.planner.rules.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.planner.algebra.Plans.optimize;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import quern.execution.type.Primitive;
import quern.planner.algebra.FakeTable;
import quern.planner.algebra.Outline;

class EarlyAggregationTest {
  private static final List<FakeTable> TABLES =
      List.of(
          new FakeTable(
              "visit",
              10_000_000,
              FakeTable.column("guest", 50_000),
              FakeTable.column("room", 100),
              FakeTable.column("nights", 30),
              FakeTable.column("ticket", 10_000_000),
              FakeTable.column("cents", 1000).as(Primitive.BIGINT)),
          new FakeTable(
              "person",
              50_000,
              FakeTable.column("id", 50_000),
              FakeTable.column("name", 50_000).as(Primitive.STRING),
              FakeTable.column("age", 100)));

  @Test
  void aggregatesTheLargeSideByTheJoinKeyFirst() {
    assertThat(plan("SELECT name, avg(nights) FROM visit JOIN person ON guest = id GROUP BY name"))
        .contains("aggregate(guest, sum, count)[visit]");
    assertThat(
            plan(
                "SELECT name, count(room) FROM person LEFT JOIN visit ON guest = id GROUP BY name"))
        .contains("aggregate(guest, count)[visit]");
  }

  @Test
  void aggregatesBelowSeveralJoins() {
    assertThat(
            plan(
                "SELECT a.name, b.name, sum(nights) FROM visit JOIN person a ON guest = a.id JOIN person b ON guest = b.id AND a.age <= b.age GROUP BY ALL"))
        .contains("aggregate(guest, sum)[visit]");
  }

  @Test
  void joinsFirstWhereThatIsCheaper() {
    assertThat(plan("SELECT name, sum(nights) FROM visit JOIN person ON ticket = id GROUP BY name"))
        .doesNotContain(")[visit]");
    assertThat(
            plan(
                "SELECT name, sum(nights) FROM visit JOIN person ON guest = id WHERE age = 1 GROUP BY name"))
        .doesNotContain(")[visit]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"stddev(nights)", "sum(nights * age)", "sum(room % nights)", "sum(cents)"})
  void joinsFirstWhereACallCannotBeSplitOrCouldFail(String call) {
    assertThat(plan("SELECT name, " + call + " FROM visit JOIN person ON guest = id GROUP BY name"))
        .doesNotContain("aggregate(guest");
  }

  @ParameterizedTest
  @ValueSource(strings = {"count(*)", "sum(coalesce(room, 1))"})
  void joinsFirstWherePaddedRowsCount(String call) {
    assertThat(
            plan(
                "SELECT name, "
                    + call
                    + " FROM person LEFT JOIN visit ON guest = id GROUP BY name"))
        .doesNotContain("aggregate(guest");
  }

  @Test
  void makesGroupingSetsFromTheFinestGroups() {
    assertThat(plan("SELECT room, nights, sum(guest) FROM visit GROUP BY CUBE(room, nights)"))
        .contains("expand[aggregate(room, nights, sum)[visit]]");
  }

  @Test
  void makesGroupingSetsFromRowsWhereGroupsAreManyOrACallCannotBeSplit() {
    assertThat(plan("SELECT sum(guest) FROM visit GROUP BY CUBE(room, ticket)"))
        .contains("expand[visit]");
    assertThat(plan("SELECT stddev(guest) FROM visit GROUP BY ROLLUP(room)"))
        .containsOnlyOnce("aggregate(");
  }

  @Test
  void makesEachLargeLevelOfARollUpFromTheOneBefore() {
    assertThat(plan("SELECT sum(nights) FROM visit GROUP BY ROLLUP(room, guest, ticket)"))
        .contains("aggregate(room, guest, sum)[shared[aggregate(room, guest, ticket, sum)[visit]]]")
        .doesNotContain("expand[visit]");
    assertThat(plan("SELECT sum(guest) FROM visit GROUP BY ROLLUP(room, nights)"))
        .doesNotContain("shared");
  }

  @Test
  void testsAPivotsConditionsOnGroups() {
    assertThat(
            plan(
                "SELECT room, sum(CASE WHEN nights = 1 THEN guest ELSE 0 END), avg(guest) FILTER (WHERE nights > 5), max(CASE WHEN nights < 3 THEN guest END) FROM visit GROUP BY room"))
        .contains("aggregate(room, nights, sum, count, max)[visit]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sum(CASE WHEN ticket > 5 THEN guest END)",
        "sum(CASE WHEN rand() > 0.5 THEN guest END)",
        "stddev(CASE WHEN nights = 2 THEN guest END)",
        "sum(CASE WHEN nights = 2 THEN 9 % guest END)",
        "sum(CASE WHEN nights = 2 THEN guest ELSE 1 END)",
        "max(CASE WHEN nights = 2 THEN guest ELSE 0 END)"
      })
  void testsConditionsOnRowsWhereGroupsAreManyOrACallCannotBeSplit(String call) {
    assertThat(plan("SELECT sum(CASE WHEN nights = 1 THEN guest END), " + call + " FROM visit"))
        .containsOnlyOnce("aggregate(");
  }

  @Test
  void worksOnTextBeforeAJoinRepeatsIt() {
    assertThat(plan("SELECT room, upper(name) FROM visit JOIN person ON guest = id"))
        .contains("project(upper(name))[person]");
    assertThat(plan("SELECT room, upper(name) FROM visit JOIN person ON ticket = id"))
        .doesNotContain(")[person]");
    assertThat(plan("SELECT room, CAST(name AS INT) FROM visit JOIN person ON guest = id"))
        .doesNotContain(")[person]");
    assertThat(plan("SELECT room, coalesce(name, '') FROM visit LEFT JOIN person ON guest = id"))
        .doesNotContain(")[person]");
  }

  @Test
  void givesEachDistinctArgumentItsOwnAggregate() {
    String query = "SELECT room, count(DISTINCT guest), count(DISTINCT ticket) FROM ";
    assertThat(plan(query + "visit GROUP BY room"))
        .contains("aggregate(room, guest)", "aggregate(room, ticket)")
        .doesNotContain("expand", "shared");
    assertThat(plan(query + "visit WHERE rand() < 0.9 GROUP BY room")).contains("shared[");
    assertThat(plan(query + "(FROM visit, person) WHERE rand() < age GROUP BY room"))
        .contains("expand");
    assertThat(plan(query + "visit WHERE ticket < 99 GROUP BY room")).contains("expand");
  }

  private static String plan(String sql) {
    return Outline.of(optimize(sql, TABLES, "").plan());
  }
}
