package quern.suites;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Random queries whose rows are fully determined, and the same in Spark and DuckDB. */
final class QueryGenerator {
  private final Dice dice;
  private final List<Relation> tables;
  private int aliases;

  /** How many more joins, subqueries and set operations the current statement may have. */
  private int budget;

  QueryGenerator(Dice dice, List<Relation> tables) {
    this.dice = dice;
    this.tables = new ArrayList<>(tables);
  }

  String statement() {
    aliases = 0;
    budget = dice.between(1, 4);
    if (!dice.oneIn(6)) {
      return query(types(), List.of()).sql();
    }
    Relation shared = query(types(), List.of());
    List<Relation> references =
        Collections.nCopies(tables.size(), new Relation("w", shared.columns()));
    tables.addAll(references);
    budget++;
    String body = query(types(), List.of()).sql();
    tables.removeAll(references);
    return "WITH w AS (" + shared.sql() + ") " + body;
  }

  private List<ValueType> types() {
    return dice.several(1, 4, () -> ValueType.any(dice));
  }

  private boolean spend(int oneIn) {
    return budget > 0 && dice.oneIn(oneIn) && budget-- > 0;
  }

  /**
   * A query with columns of these types, named c1, c2 and so on, that may use {@code outer}
   * columns.
   */
  private Relation query(List<ValueType> types, List<Term> outer) {
    String sql = select(types, outer);
    if (spend(8)) {
      sql =
          "(%s) %s%s (%s)"
              .formatted(
                  sql,
                  dice.pick("UNION", "UNION", "INTERSECT", "EXCEPT"),
                  dice.pick("", " ALL"),
                  select(types, outer));
    }
    List<Term> columns =
        IntStream.range(0, types.size())
            .mapToObj(i -> new Term("c" + (i + 1), types.get(i)))
            .toList();
    if (dice.oneIn(6)) {
      sql +=
          columns.stream()
              .map(column -> column.sql() + dice.pick("", " DESC", " NULLS LAST"))
              .collect(
                  Collectors.joining(
                      ", ",
                      " ORDER BY ",
                      " LIMIT " + dice.between(0, 9) + dice.pick("", "", " OFFSET 1")));
    }
    return new Relation(sql, columns);
  }

  private String select(List<ValueType> types, List<Term> outer) {
    Relation from = from(outer);
    ExpressionGenerator row = new ExpressionGenerator(dice, from.columns());
    String source = " FROM " + from.sql() + where(row, outer);
    if (dice.oneIn(3)) {
      return grouped(types, row, source);
    }
    Function<ValueType, String> item =
        type ->
            spend(9)
                ? scalarSubquery(type, concat(from.columns(), outer))
                : dice.oneIn(10) ? row.window(type) : row.value(type);
    return (dice.oneIn(7) ? "SELECT DISTINCT " : "SELECT ") + items(types, item) + source;
  }

  private String grouped(List<ValueType> types, ExpressionGenerator row, String source) {
    List<Term> keys =
        dice.several(0, 3, () -> dice.pick(row.columns())).stream().distinct().toList();
    ExpressionGenerator group = new ExpressionGenerator(dice, keys);
    String items =
        items(
            types,
            type ->
                !keys.isEmpty() && dice.oneIn(3) ? group.value(type) : row.aggregate(type, true));
    String grouping = keys.isEmpty() ? "" : " GROUP BY " + Term.join(keys);
    List<String> having = new ArrayList<>();
    if (!keys.isEmpty() && dice.oneIn(7)) {
      grouping = " GROUP BY %s (%s)".formatted(dice.pick("ROLLUP", "CUBE"), Term.join(keys));
      // Over no rows DuckDB gives the grand total, and Spark does not.
      having.add("count(*) > 0");
    }
    if (dice.oneIn(4)) {
      having.add(
          "%s %s %d"
              .formatted(row.aggregate(ValueType.INT, true), row.comparison(), dice.between(0, 4)));
    }
    return "SELECT " + items + source + grouping + clause("HAVING", having);
  }

  private static String clause(String keyword, List<String> conditions) {
    return conditions.isEmpty() ? "" : " " + keyword + " " + String.join(" AND ", conditions);
  }

  private static String items(List<ValueType> types, Function<ValueType, String> item) {
    return IntStream.range(0, types.size())
        .mapToObj(i -> item.apply(types.get(i)) + " AS c" + (i + 1))
        .collect(Collectors.joining(", "));
  }

  private Relation from(List<Term> outer) {
    Relation left = source(outer);
    while (spend(2)) {
      left = join(left);
    }
    return left;
  }

  private Relation join(Relation left) {
    if (dice.oneIn(10)) {
      Relation lateral = alias(query(types(), left.columns()), "LATERAL (%s)");
      return new Relation(
          left.sql() + dice.pick(" JOIN ", " LEFT JOIN ") + lateral.sql() + " ON TRUE",
          concat(left.columns(), lateral.columns()));
    }
    Relation right = source(List.of());
    List<Term> both = concat(left.columns(), right.columns());
    ExpressionGenerator leftRow = new ExpressionGenerator(dice, left.columns());
    ExpressionGenerator rightRow = new ExpressionGenerator(dice, right.columns());
    String condition =
        String.join(" AND ", dice.several(1, dice.between(1, 2), () -> leftRow.link(rightRow)));
    if (dice.oneIn(4)) {
      condition +=
          dice.pick(" AND ", " AND ", " OR ") + new ExpressionGenerator(dice, both).predicate();
    }
    String kind =
        dice.pick("INNER", "INNER", "INNER", "LEFT", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI");
    return new Relation(
        "%s %s JOIN %s ON %s".formatted(left.sql(), kind, right.sql(), condition),
        kind.matches("SEMI|ANTI") ? left.columns() : both);
  }

  private Relation source(List<Term> outer) {
    return spend(5) ? alias(query(types(), outer), "(%s)") : alias(dice.pick(tables), "%s");
  }

  private Relation alias(Relation relation, String template) {
    String alias = "r" + ++aliases;
    return new Relation(
        template.formatted(relation.sql()) + " " + alias,
        relation.columns().stream()
            .map(column -> new Term(alias + "." + column.sql(), column.type()))
            .toList());
  }

  private String where(ExpressionGenerator row, List<Term> outer) {
    List<String> conditions = new ArrayList<>();
    if (!outer.isEmpty() && !dice.oneIn(5)) {
      conditions.addAll(
          dice.several(
              1, dice.between(1, 2), () -> row.link(new ExpressionGenerator(dice, outer))));
    }
    if (dice.oneIn(2)) {
      conditions.add(row.predicate());
    }
    while (spend(3)) {
      String test = subqueryTest(row, concat(row.columns(), outer));
      conditions.add(dice.oneIn(5) ? "(" + test + " OR " + row.predicate() + ")" : test);
    }
    return clause("WHERE", conditions);
  }

  private String subqueryTest(ExpressionGenerator row, List<Term> visible) {
    ValueType type = ValueType.any(dice);
    String not = dice.pick("", "NOT ");
    return switch (dice.between(0, 2)) {
      case 0 -> "%sEXISTS (%s)".formatted(not, query(List.of(type), visible).sql());
      case 1 -> "%s %sIN (%s)".formatted(row.value(type), not, query(List.of(type), visible).sql());
      default ->
          "%s %s %s".formatted(row.value(type), row.comparison(), scalarSubquery(type, visible));
    };
  }

  private String scalarSubquery(ValueType type, List<Term> visible) {
    Relation from = from(visible);
    ExpressionGenerator row = new ExpressionGenerator(dice, from.columns());
    return "(SELECT %s FROM %s%s)"
        .formatted(row.aggregate(type, true), from.sql(), where(row, visible));
  }

  private static List<Term> concat(List<Term> first, List<Term> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
