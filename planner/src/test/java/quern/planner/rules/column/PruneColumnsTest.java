package quern.planner.rules.column;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.planner.algebra.Plans.nodes;
import static quern.planner.algebra.Plans.optimize;
import static quern.planner.algebra.Plans.outline;

import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.junit.jupiter.api.Test;
import quern.planner.algebra.Rels;
import quern.planner.algebra.Scan;
import quern.planner.algebra.Shared;

class PruneColumnsTest {
  @Test
  void scansReadOnlyWhatIsUsed() {
    assertThat(scanned("SELECT b FROM t JOIN u ON a = x WHERE y > 1"))
        .containsExactly(List.of("a", "b"), List.of("x", "y"));
    assertThat(scanned("SELECT count(*) FROM t")).containsExactly(List.of());
    assertThat(scanned("SELECT a FROM (SELECT a, b FROM t UNION ALL SELECT x, y FROM u)"))
        .containsExactly(List.of("a"), List.of("x"));
  }

  @Test
  void dropsUnusedAggregatesAndWindows() {
    assertThat(
            outline("SELECT a FROM (SELECT a, max(b), rank() OVER (ORDER BY a) FROM t GROUP BY a)"))
        .isEqualTo("aggregate(a)[t]");
  }

  @Test
  void keepsTheColumnsThatDecideWhichRowsAreDistinct() {
    assertThat(scanned("SELECT a FROM (SELECT DISTINCT a, b FROM t)"))
        .containsExactly(List.of("a", "b"));
  }

  @Test
  void givesASharedPlanTheColumnsOfAllItsReaders() {
    RelNode shared = new Shared(optimize("SELECT * FROM t").plan());
    RelNode plan =
        Rels.unionAll(List.of(Rels.select(shared, List.of(0)), Rels.select(shared, List.of(2))));

    List<Shared> readers = nodes(new PruneColumns().prune(plan), Shared.class);

    assertThat(readers.get(0)).isSameAs(readers.get(1));
    assertThat(Rels.names(readers.get(0))).containsExactly("a", "n");
  }

  private static List<List<String>> scanned(String sql) {
    return nodes(optimize(sql).plan(), Scan.class).stream().map(Rels::names).toList();
  }
}
