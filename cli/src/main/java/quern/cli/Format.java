package quern.cli;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import quern.execution.type.StructType;
import quern.planner.session.Result;
import quern.planner.session.TextTable;

/** The ways to print rows. None prints anything before the first row is known. */
enum Format {
  TABLE,
  CSV,
  TSV,
  JSON;

  /** A table's columns are as wide as these rows need, so that the rest can stream. */
  private static final int MEASURED_ROWS = 10_000;

  void print(Result result, Writer out) throws IOException {
    switch (this) {
      case TABLE -> printTable(result, out);
      case CSV -> printDelimited(result, ",", Format::csvCell, out);
      case TSV -> printDelimited(result, "\t", Format::tsvCell, out);
      case JSON -> new JsonLines(result).print(out);
    }
  }

  private static void printTable(Result result, Writer out) throws IOException {
    StructType schema = result.schema();
    if (result.isPlan() && result.next()) {
      out.write(result.text(0) + "\n");
      return;
    }
    List<List<String>> rows =
        new ArrayList<>(List.of(schema.names().stream().map(TextTable::oneLine).toList()));
    while (rows.size() <= MEASURED_ROWS && result.next()) {
      rows.add(TextTable.cells(result));
    }
    TextTable table =
        new TextTable(rows, 1, " ", column -> schema.field(column).type().isNumeric());
    out.write(table.rule() + "\n" + table.line(rows.get(0)) + "\n" + table.rule() + "\n");
    for (List<String> row : rows.subList(1, rows.size())) {
      out.write(table.line(row) + "\n");
    }
    while (result.next()) {
      out.write(table.line(TextTable.cells(result)) + "\n");
    }
    out.write(table.rule() + "\n");
  }

  private static void printDelimited(
      Result result, String delimiter, Function<@Nullable String, String> cell, Writer out)
      throws IOException {
    boolean hasRow = result.next();
    out.write(
        result.schema().names().stream().map(cell).collect(Collectors.joining(delimiter)) + "\n");
    for (; hasRow; hasRow = result.next()) {
      for (int column = 0; column < result.schema().size(); column++) {
        out.write(column == 0 ? "" : delimiter);
        out.write(cell.apply(TextTable.display(result, column)));
      }
      out.write('\n');
    }
  }

  /** RFC 4180, where NULL is nothing and the empty string is quoted. */
  private static String csvCell(@Nullable String text) {
    if (text == null) {
      return "";
    }
    boolean quoted =
        text.isEmpty()
            || text.chars().anyMatch(c -> c == ',' || c == '"' || c == '\n' || c == '\r');
    return quoted ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }

  private static String tsvCell(@Nullable String text) {
    return text == null ? "NULL" : TextTable.oneLine(text.replace("\\", "\\\\"));
  }
}
