package quern.suites;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import quern.tpch.DataFolder;

/** Small Parquet tables with NULLs and duplicate rows, from nearly empty to a few dozen rows. */
final class RandomTables {
  private static final List<Integer> MOST_ROWS = List.of(2, 8, 14, 30);
  private static final List<Term> COLUMNS =
      List.of(
          new Term("i", ValueType.INT),
          new Term("j", ValueType.INT),
          new Term("k", ValueType.INT),
          new Term("m", ValueType.DECIMAL),
          new Term("f", ValueType.DOUBLE),
          new Term("s", ValueType.STRING),
          new Term("d", ValueType.DATE),
          new Term("b", ValueType.BOOLEAN));

  private RandomTables() {}

  static List<Relation> write(Dice dice, DataFolder folder) throws IOException, SQLException {
    List<Relation> tables = new ArrayList<>();
    for (int most : MOST_ROWS) {
      List<String> rows = new ArrayList<>(dice.several(most / 2, most, () -> row(dice)));
      rows.add(rows.get(0));
      String name = "t" + tables.size();
      folder.write(
          name,
          "SELECT * REPLACE (j::BIGINT AS j) FROM (VALUES %s) t(%s)"
              .formatted(String.join(", ", rows), Term.join(COLUMNS)));
      tables.add(new Relation(name, COLUMNS));
    }
    return tables;
  }

  /** The column k is never NULL, which the planner can learn from the footer. */
  private static String row(Dice dice) {
    return COLUMNS.stream()
        .map(
            column ->
                column
                    .type()
                    .cast(
                        !column.sql().equals("k") && dice.oneIn(5)
                            ? "NULL"
                            : column.type().literal(dice)))
        .collect(Collectors.joining(", ", "(", ")"));
  }
}
