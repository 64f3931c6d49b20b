package quern.planner.cost;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.planner.algebra.Plans.nodes;
import static quern.planner.algebra.Plans.optimize;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import quern.planner.algebra.JoinHint;
import quern.planner.algebra.JoinKeys;
import quern.planner.algebra.Outline;

class JoinOrderTest {
  @Test
  void joinsTheMostSelectiveTableFirst() {
    assertThat(
            plan(
                "SELECT * FROM store, item, sale WHERE s_item = i_id AND s_store = t_id AND i_brand = 1"))
        .isEqualTo(
            "inner(s_store = t_id)[inner(s_item = i_id)[sale, filter(i_brand = 1)[item]], store]");
  }

  @Test
  void joinsTablesThatOnlyAThirdEquates() {
    assertThat(
            plan(
                "SELECT * FROM item a, sale, item b WHERE s_item = a.i_id AND s_item = b.i_id AND a.i_brand = 1 AND b.i_brand < 9"))
        .contains("[sale, inner(i_id = i_id)[");
  }

  @Test
  void placesASemiJoinWhereItIsCheapest() {
    assertThat(
            plan(
                "SELECT * FROM sale JOIN item ON s_item = i_id WHERE i_brand IN (SELECT t_region FROM store)"))
        .contains("semi(i_brand = t_region)[item, store]");
    assertThat(
            plan(
                "SELECT * FROM (SELECT * FROM sale SEMI JOIN stock ON s_qty = k_store) JOIN item ON s_item = i_id WHERE i_brand = 1"))
        .startsWith("semi(");
  }

  @Test
  void movesALeftJoinButNeverIntoItsPaddedSide() {
    assertThat(
            plan(
                "SELECT * FROM sale LEFT JOIN store ON s_store = t_id JOIN item ON s_item = i_id WHERE i_brand = 1"))
        .isEqualTo(
            "left(s_store = t_id)[inner(s_item = i_id)[sale, filter(i_brand = 1)[item]], store]");
    assertThat(
            plan(
                "SELECT * FROM item LEFT JOIN (sale JOIN store ON s_store = t_id) ON s_item = i_id WHERE i_brand = 1"))
        .endsWith("inner(s_store = t_id)[sale, store]]");
  }

  @Test
  void keepsAConditionThatCanFailAboveTheJoinsThatGuardIt() {
    assertThat(
            plan(
                "SELECT * FROM item JOIN sale ON s_item = i_id SEMI JOIN store ON i_brand = t_id AND 9 % (i_brand - t_region) = 1"))
        .startsWith("semi(");
  }

  @Test
  void keepsAHintWithItsRelation() {
    String sql =
        "SELECT /*+ BROADCAST(item) */ * FROM store, item, sale WHERE s_item = i_id AND s_store = t_id";
    List<String> hinted = new ArrayList<>();
    for (Join join : nodes(optimize(sql, Shop.TABLES, "").plan(), Join.class)) {
      IntStream.of(0, 1)
          .filter(side -> JoinHint.of(join, side) == JoinHint.BROADCAST)
          .forEach(side -> hinted.add(Outline.of(join.getInput(side))));
    }
    assertThat(hinted).containsExactly("item");
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 12, 30, 64})
  void leavesNoCrossProductInAShuffledChain(int tables) {
    List<String> from =
        new ArrayList<>(IntStream.range(0, tables).mapToObj(i -> "stock k" + i).toList());
    Collections.shuffle(from, new Random(tables));
    String chain =
        IntStream.range(1, tables)
            .mapToObj(i -> "k" + (i - 1) + ".k_item = k" + i + ".k_store")
            .collect(Collectors.joining(" AND "));

    RelNode plan =
        optimize(
                "SELECT count(*) FROM " + String.join(", ", from) + " WHERE " + chain,
                Shop.TABLES,
                "self-join")
            .plan();

    assertThat(nodes(plan, Join.class))
        .hasSize(tables - 1)
        .allMatch(join -> JoinKeys.of(join).keys().size() == 1);
  }

  @Test
  void makesTheCrossProductsThatTheQueryNeeds() {
    assertThat(plan("SELECT * FROM store, sale, item WHERE s_item = i_id AND i_brand = 1"))
        .startsWith("inner()[inner(s_item = i_id)");
  }

  private static String plan(String sql) {
    return Outline.of(optimize(sql, Shop.TABLES, "self-join").plan());
  }
}
