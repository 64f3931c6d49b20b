package quern.suites;

import java.time.LocalDate;
import java.util.List;

/**
 * The types of generated values. Their ranges are narrow, so that keys match and nothing overflows.
 */
enum ValueType {
  INT("INT"),
  DECIMAL("DECIMAL(9, 2)"),
  DOUBLE("DOUBLE"),
  STRING("STRING"),
  DATE("DATE"),
  BOOLEAN("BOOLEAN");

  /** Integers come most often, since most joins and groups are on them. */
  private static final List<ValueType> WEIGHTED =
      List.of(INT, INT, INT, INT, INT, STRING, STRING, DECIMAL, DOUBLE, DATE, BOOLEAN);

  private final String sql;

  ValueType(String sql) {
    this.sql = sql;
  }

  static ValueType any(Dice dice) {
    return dice.pick(WEIGHTED);
  }

  String literal(Dice dice) {
    return switch (this) {
      case INT -> dice.oneIn(8) ? "(-1)" : Integer.toString(dice.between(0, 5));
      case DECIMAL -> dice.between(0, 3) + dice.pick(".00", ".25", ".50");
      case DOUBLE -> dice.between(0, 3) + dice.pick(".0E0", ".5E0");
      case STRING ->
          dice.pick(
              "''",
              "'a'",
              "'b'",
              "'ab'",
              "'B'",
              "'é'",
              "'a rather long string'",
              "'a rather long text'");
      case DATE -> "DATE '" + LocalDate.of(2023, 12, 29).plusDays(dice.between(0, 6)) + "'";
      case BOOLEAN -> dice.pick("TRUE", "FALSE");
    };
  }

  String cast(String value) {
    return "CAST(" + value + " AS " + sql + ")";
  }
}
