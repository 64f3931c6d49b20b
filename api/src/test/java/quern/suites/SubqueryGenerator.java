package quern.suites;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Writes queries of {@link AwkwardTables} with subqueries that are correlated in every place. */
final class SubqueryGenerator {
  private final Dice dice;
  private int aliases;

  SubqueryGenerator(Dice dice) {
    this.dice = dice;
  }

  String query() {
    List<String> scope = List.of("a");
    return switch (dice.between(0, 4)) {
      case 0 -> "SELECT a.k, a.x, " + scalar(scope, 2) + ", " + test(scope, 1) + " FROM t a";
      case 1 ->
          "SELECT a.k, a.x FROM t a WHERE "
              + test(scope, 2)
              + dice.pick(" AND ", " OR ")
              + condition(scope, 1);
      case 2 -> "SELECT a.k, a.x, count(*) FROM t a GROUP BY a.k, a.x HAVING " + test(scope, 2);
      case 3 ->
          "SELECT a.k, a.x, s.* FROM t a "
              + dice.pick("JOIN", "LEFT JOIN")
              + " LATERAL ("
              + relation(scope, 2)
              + ") s ON TRUE";
      default ->
          "SELECT a.k, a.x, b.* FROM t a "
              + joinType()
              + " u b ON a.k = b.k AND "
              + test(dice.pick(List.of(scope, List.of("b"), List.of("a", "b"))), 1);
    };
  }

  /** A query of the columns {@code k} and {@code x} that may read the tables in {@code outer}. */
  private String relation(List<String> outer, int depth) {
    String alias = "s" + aliases++;
    List<String> scope = Stream.concat(outer.stream(), Stream.of(alias)).toList();
    String source =
        depth > 0 && dice.oneIn(2) ? "(" + relation(outer, depth - 1) + ")" : dice.pick("t", "u");
    String from = " FROM " + source + " " + alias;
    String rows = from + " WHERE " + condition(scope, depth - 1);
    String own = "SELECT #.k, #.x";
    String template =
        switch (dice.between(0, 11)) {
          case 0 ->
              "SELECT #.k, " + dice.pick("count(*)", "max(#.x)") + " AS x" + rows + " GROUP BY #.k";
          case 1 ->
              "SELECT min(#.k) AS k, "
                  + dice.pick("count(*)", "count(#.x) + 1", "sum(#.x)")
                  + " AS x"
                  + rows
                  + dice.pick("", "", " HAVING count(*) < 2");
          case 2 ->
              own
                  + rows
                  + " ORDER BY 1 NULLS FIRST, 2 DESC NULLS LAST LIMIT "
                  + dice.pick("1", "2", "2 OFFSET 1");
          case 3 ->
              "SELECT #.k, "
                  + dice.pick(
                      "sum(#.x) OVER ()", "rank() OVER (PARTITION BY #.k ORDER BY #.x NULLS LAST)")
                  + " AS x"
                  + rows;
          case 4 ->
              "("
                  + own
                  + rows
                  + ") "
                  + dice.pick("UNION", "UNION ALL", "INTERSECT", "EXCEPT", "EXCEPT ALL")
                  + " ("
                  + relation(outer, depth - 1)
                  + ")";
          case 5 ->
              "SELECT #.k, #j.x"
                  + from
                  + " "
                  + joinType()
                  + " ("
                  + relation(outer, depth - 1)
                  + ") #j ON #j.k = #.k";
          case 6 -> "SELECT DISTINCT #.k, coalesce(#.x, " + column(outer) + ") AS x" + rows;
          case 7 -> "SELECT #.k, " + (depth > 0 ? scalar(scope, depth - 1) : "1") + " AS x" + rows;
          case 8 -> "SELECT " + column(outer) + " AS k, " + column(outer) + " + 1 AS x";
          default -> own + rows;
        };
    return template.replace("#", alias);
  }

  private String scalar(List<String> scope, int depth) {
    String rows = " FROM (" + relation(scope, depth) + ") q";
    return dice.pick(
        "(SELECT count(*)" + rows + ")",
        "(SELECT sum(q.x)" + rows + ")",
        "(SELECT q.x" + rows + " ORDER BY 1 NULLS LAST LIMIT 1)");
  }

  private String test(List<String> scope, int depth) {
    String not = dice.pick("", "NOT ");
    return switch (dice.between(0, 2)) {
      case 0 -> not + "EXISTS (" + relation(scope, depth) + ")";
      case 1 ->
          "("
              + column(scope)
              + " "
              + not
              + "IN (SELECT q.x FROM ("
              + relation(scope, depth)
              + ") q))";
      default -> "(" + column(scope) + dice.pick(" = ", " < ") + scalar(scope, depth) + ")";
    };
  }

  private String condition(List<String> scope, int depth) {
    Supplier<String> comparison =
        () ->
            "("
                + column(scope.subList(scope.size() - 1, scope.size()))
                + dice.pick(" = ", " = ", " = ", " < ", " <> ", " IS NOT DISTINCT FROM ")
                + column(scope)
                + ")";
    String plain = String.join(dice.pick(" AND ", " AND ", " OR "), dice.several(1, 2, comparison));
    return depth >= 0 && dice.oneIn(3)
        ? plain + dice.pick(" AND ", " OR ") + test(scope, depth)
        : plain;
  }

  private String column(List<String> scope) {
    return dice.pick(scope) + dice.pick(".k", ".x");
  }

  private String joinType() {
    return dice.pick("JOIN", "LEFT JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN");
  }
}
