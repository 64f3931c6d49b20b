package quern.suites;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import quern.testing.TextTable;

/**
 * A statement or query of SQLite's corpus, with its types in Spark's spelling.
 *
 * @param header the words of the first line: for a query, a letter for each column and how to sort
 */
record SqliteRecord(List<String> header, String sql, List<String> expected) {
  private static final Pattern INDEX = Pattern.compile("(?is)(CREATE|DROP) (UNIQUE )?INDEX.*");

  /** The records that every engine should run, without those about indexes or expected errors. */
  static List<SqliteRecord> parse(String text) {
    List<SqliteRecord> records = new ArrayList<>();
    for (String block : text.split("\r?\n(\r?\n)+")) {
      List<String> lines =
          block
              .lines()
              .dropWhile(line -> line.startsWith("#") || line.startsWith("skipif"))
              .toList();
      if (lines.isEmpty()
          || !(lines.get(0).startsWith("query") || lines.get(0).startsWith("statement ok"))) {
        continue;
      }
      int separator = lines.contains("----") ? lines.indexOf("----") : lines.size();
      String sql = String.join("\n", lines.subList(1, separator));
      if (!INDEX.matcher(sql).matches()) {
        records.add(
            new SqliteRecord(
                List.of(lines.get(0).split(" ")),
                translate(sql),
                lines.stream().skip(separator + 1L).toList()));
      }
    }
    return records;
  }

  private static String translate(String sql) {
    return sql.replace(" PRIMARY KEY", "")
        .replaceAll("\\b(FLOAT|REAL)\\b", "DOUBLE")
        .replaceAll("\\bTEXT\\b", "STRING");
  }

  boolean isQuery() {
    return header.get(0).equals("query");
  }

  /** The result in the form of {@link #expected}: a value a line, or their count and hash. */
  List<String> print(ResultSet result) throws SQLException {
    List<List<String>> rows = TextTable.read(result, this::format).rows();
    String order = header.size() > 2 ? header.get(2) : "nosort";
    if (order.equals("rowsort")) {
      rows.sort(Comparator.comparing(row -> String.join("\0", row)));
    }
    Stream<String> stream = rows.stream().flatMap(List::stream);
    List<String> values = (order.equals("valuesort") ? stream.sorted() : stream).toList();
    boolean hashed = expected.size() == 1 && expected.get(0).contains(" values hashing to ");
    return hashed ? List.of(values.size() + " values hashing to " + md5(values)) : values;
  }

  private String format(ResultSet row, int column) throws SQLException {
    Object value = row.getObject(column);
    char type = header.get(1).charAt(column - 1);
    if (value == null) {
      return "NULL";
    } else if (type == 'T') {
      return value.equals("") ? "(empty)" : value.toString();
    }
    Number number =
        value instanceof Number given ? given : Integer.valueOf(value.equals(true) ? 1 : 0);
    return type == 'I'
        ? Long.toString(number.longValue())
        : String.format(Locale.ROOT, "%.3f", number.doubleValue());
  }

  private static String md5(List<String> values) {
    try {
      String text = values.stream().map(value -> value + "\n").collect(Collectors.joining());
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("MD5").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }
}
