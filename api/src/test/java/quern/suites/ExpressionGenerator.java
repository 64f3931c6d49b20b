package quern.suites;

import static quern.suites.ValueType.BOOLEAN;
import static quern.suites.ValueType.DATE;
import static quern.suites.ValueType.INT;
import static quern.suites.ValueType.STRING;

import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Random expressions over some columns, which cannot fail and mean the same in Spark and DuckDB.
 */
record ExpressionGenerator(Dice dice, List<Term> columns) {
  /** A column of the type if there is one, or else a literal. */
  String column(ValueType type) {
    List<Term> fitting = columns.stream().filter(column -> column.type() == type).toList();
    return fitting.isEmpty() ? type.cast(type.literal(dice)) : dice.pick(fitting).sql();
  }

  String value(ValueType type) {
    return value(type, dice.oneIn(3) ? 2 : 0);
  }

  private String value(ValueType type, int depth) {
    if (depth <= 0) {
      return column(type);
    }
    Supplier<String> operand = () -> value(type, depth - dice.between(1, 2));
    return switch (dice.between(0, 7)) {
      case 0 ->
          "coalesce(%s, %s)"
              .formatted(operand.get(), dice.oneIn(2) ? type.literal(dice) : operand.get());
      case 1 ->
          "CASE WHEN %s THEN %s%s END"
              .formatted(
                  predicate(depth - 1),
                  operand.get(),
                  dice.oneIn(3) ? "" : " ELSE " + operand.get());
      case 2 ->
          "%s(%s, %s)"
              .formatted(dice.pick("nullif", "greatest", "least"), operand.get(), operand.get());
      case 3 -> type.cast(dice.oneIn(4) ? "NULL" : type.literal(dice));
      default -> operation(type, operand, depth);
    };
  }

  private String operation(ValueType type, Supplier<String> operand, int depth) {
    String template =
        switch (type) {
          case INT ->
              dice.pick(
                  "(# + #)",
                  "(# - #)",
                  "(# * 2)",
                  "(# % 3)",
                  "(# + 1)",
                  "abs(#)",
                  "(- #)",
                  "length(" + value(STRING, depth - 1) + ")",
                  dice.pick("year(", "day(") + value(DATE, depth - 1) + ")");
          case DECIMAL ->
              dice.pick(
                  "(# + #)", "(# - #)", "(# * 2)", "abs(#)", "(# + " + value(INT, depth - 1) + ")");
          case DOUBLE ->
              dice.pick(
                  "(# + #)", "(# - #)", "(# / 2)", "abs(#)", "(" + value(INT, depth - 1) + " / 4)");
          case STRING ->
              dice.pick(
                  "(# || #)",
                  "upper(#)",
                  "substring(#, 1, 1)",
                  "substring(#, 2)",
                  "replace(#, 'a', 'b')",
                  STRING.cast(value(INT, depth - 1)));
          case DATE -> dice.pick("(# + 1)", "(# - 2)");
          case BOOLEAN -> predicate(depth - 1);
        };
    return Pattern.compile("#").matcher(template).replaceAll(hole -> operand.get());
  }

  String predicate() {
    return predicate(dice.between(0, 2));
  }

  private String predicate(int depth) {
    if (depth > 0 && dice.oneIn(2)) {
      return dice.oneIn(5)
          ? "(NOT %s)".formatted(predicate(depth - 1))
          : "(%s %s %s)"
              .formatted(predicate(depth - 1), dice.pick("AND", "OR", "OR"), predicate(depth - 1));
    }
    ValueType type = columns.isEmpty() ? INT : dice.pick(columns).type();
    String left = value(type, depth - 1);
    String not = dice.pick("", "NOT ");
    return switch (dice.between(0, 9)) {
      case 0 -> "(%s IS %sNULL)".formatted(left, not);
      case 1 ->
          "(%s %sIN (%s%s))"
              .formatted(
                  left,
                  not,
                  String.join(", ", dice.several(1, 4, () -> type.literal(dice))),
                  dice.oneIn(6) ? ", NULL" : "");
      case 2 -> "(%s %sBETWEEN %s AND %s)".formatted(left, not, type.literal(dice), value(type, 0));
      case 3 -> "(%s IS %sDISTINCT FROM %s)".formatted(left, not, value(type, depth - 1));
      case 4 ->
          dice.oneIn(2)
              ? "(%s %sLIKE %s)"
                  .formatted(
                      value(STRING, depth - 1),
                      not,
                      dice.pick("'a%'", "'%b'", "'%long%'", "'_'", "'a%r%t'"))
              : value(BOOLEAN, 0);
      case 5, 6 -> "(%s %s %s)".formatted(left, comparison(), value(type, depth - 1));
      default -> "(%s %s %s)".formatted(left, comparison(), type.literal(dice));
    };
  }

  String comparison() {
    return dice.pick("=", "<>", "<", "<=", ">", ">=");
  }

  /** A condition between these columns and {@code other}'s, most often an equality. */
  String link(ExpressionGenerator other) {
    ValueType type = dice.oneIn(4) ? dice.pick(columns).type() : INT;
    String operator = dice.oneIn(4) ? comparison() : dice.oneIn(8) ? "IS NOT DISTINCT FROM" : "=";
    return "(%s %s %s)"
        .formatted(dice.oneIn(5) ? value(type) : column(type), operator, other.column(type));
  }

  String aggregate(ValueType type, boolean mayBeDistinct) {
    String distinct = mayBeDistinct && dice.oneIn(4) ? "DISTINCT " : "";
    String call =
        switch (type) {
          case INT ->
              dice.pick(
                  "count(*)",
                  "count(" + distinct + value(ValueType.any(dice)) + ")",
                  dice.pick("sum(", "sum(", "min(", "max(") + distinct + value(INT) + ")");
          case DECIMAL, DOUBLE -> dice.pick("sum(", "min(", "max(") + distinct + value(type) + ")";
          case STRING, DATE -> dice.pick("min(", "max(") + value(type) + ")";
          case BOOLEAN -> dice.pick("bool_and(", "bool_or(") + value(type) + ")";
        };
    return dice.oneIn(7) ? call + " FILTER (WHERE " + predicate() + ")" : call;
  }

  /** A window function whose value does not depend on the order of ties. */
  String window(ValueType type) {
    String partition = dice.oneIn(4) ? "" : "PARTITION BY " + column(ValueType.any(dice)) + " ";
    String order = "ORDER BY " + column(INT) + dice.pick("", " DESC", " NULLS LAST");
    if (type == INT && dice.oneIn(3)) {
      return "%s() OVER (%s%s)".formatted(dice.pick("rank", "dense_rank"), partition, order);
    }
    String frame =
        " RANGE BETWEEN %s AND %s"
            .formatted(
                dice.pick("UNBOUNDED PRECEDING", "2 PRECEDING", "CURRENT ROW"),
                dice.pick("CURRENT ROW", "1 FOLLOWING", "UNBOUNDED FOLLOWING"));
    return "%s OVER (%s%s)"
        .formatted(aggregate(type, false), partition, dice.pick("", order, order + frame));
  }
}
