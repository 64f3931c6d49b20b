package quern.suites;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Small tables full of what rewrites get wrong: NULLs, duplicate rows, ties, NaN and gaps. */
final class AwkwardTables {
  private AwkwardTables() {}

  /** Statements, for Quern and DuckDB alike, that make the tables {@code t} and {@code u} anew. */
  static List<String> create(Dice dice) {
    // A table without NULLs lets the rules drop their guards.
    boolean nulls = !dice.oneIn(4);
    UnaryOperator<String> orNull = value -> nulls && dice.oneIn(6) ? "NULL" : value;
    List<String> rows =
        new ArrayList<>(
            dice.several(
                1,
                14,
                () ->
                    row(
                        orNull,
                        "" + dice.between(1, 12),
                        "" + dice.between(1, 3),
                        dice.pick("'a'", "'b'", "''"),
                        "" + dice.between(0, 6),
                        "" + dice.between(-3, 9),
                        dice.pick("0.50", "1.00", "1.25", "2.50", "4.00"),
                        "DATE '2024-02-2" + dice.between(1, 9) + "'",
                        "CAST('"
                            + dice.pick("NaN", "0", "-1.5", "1", "2.5", "4")
                            + "' AS DOUBLE)")));
    rows.addAll(dice.several(0, 2, () -> dice.pick(rows)));
    List<String> others =
        dice.several(1, 6, () -> row(orNull, "" + dice.between(1, 4), "" + dice.between(0, 4)));
    return List.of(
        "DROP TABLE IF EXISTS t",
        "DROP TABLE IF EXISTS u",
        "CREATE TABLE t (id INT, k INT, g STRING, x INT, v INT, p DECIMAL(6,2), d DATE, f DOUBLE)",
        "CREATE TABLE u (k INT, x INT)",
        "INSERT INTO t VALUES " + String.join(", ", rows),
        "INSERT INTO u VALUES " + String.join(", ", others));
  }

  private static String row(UnaryOperator<String> orNull, String... values) {
    return Stream.of(values).map(orNull).collect(Collectors.joining(", ", "(", ")"));
  }
}
