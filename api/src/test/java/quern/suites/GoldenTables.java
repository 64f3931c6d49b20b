package quern.suites;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import quern.testing.Databases;
import quern.tpch.DataFolder;

/** The tables that Spark's own runner makes before each golden file. */
final class GoldenTables {
  private static final List<String> NUMBERS =
      List.of(
          "unique1",
          "unique2",
          "two",
          "four",
          "ten",
          "twenty",
          "hundred",
          "thousand",
          "twothousand",
          "fivethous",
          "tenthous",
          "odd",
          "even");

  private final Map<String, String> definitions = new LinkedHashMap<>();

  GoldenTables(FileSystem jar) throws IOException, SQLException {
    definitions.put(
        "testdata",
        "SELECT CAST(id AS INT) AS key, CAST(id AS STRING) AS value FROM range(1, 101)");
    definitions.put(
        "arraydata",
        """
        SELECT * FROM VALUES (array(1, 2, 3), array(array(1, 2, 3))), (array(2, 3, 4), array(array(2, 3, 4)))
        AS t(arraycol, nestedarraycol)""");
    definitions.put(
        "mapdata",
        """
        SELECT * FROM VALUES (map(1, 'a1', 2, 'b1', 3, 'c1', 4, 'd1', 5, 'e1')), (map(1, 'a2', 2, 'b2', 3, 'c2', 4, 'd2')),
          (map(1, 'a3', 2, 'b3', 3, 'c3')), (map(1, 'a4', 2, 'b4')), (map(1, 'a5')) AS t(mapcol)""");
    String wide =
        NUMBERS.stream().map(name -> name + ": 'INT', ").collect(Collectors.joining())
            + "stringu1: 'TEXT', stringu2: 'TEXT', string4: 'TEXT'";
    convert(jar, "agg.data", "aggtest", "a: 'INT', b: 'FLOAT'");
    convert(jar, "onek.data", "onek", wide);
    convert(jar, "tenk.data", "tenk1", wide);
  }

  /** Makes the tables that {@code blocks} mention. */
  void create(Connection connection, List<GoldenBlock> blocks) throws SQLException {
    Databases.execute(connection, List.of("SET timezone = '" + HiveText.ZONE + "'"));
    for (Map.Entry<String, String> table : definitions.entrySet()) {
      if (blocks.stream()
          .anyMatch(block -> block.sql().toLowerCase(Locale.ROOT).contains(table.getKey()))) {
        Databases.execute(
            connection,
            List.of("CREATE TABLE %s AS %s".formatted(table.getKey(), table.getValue())));
      }
    }
  }

  private void convert(FileSystem jar, String file, String table, String columns)
      throws IOException, SQLException {
    DataFolder folder = new DataFolder(Files.createDirectories(Path.of("target", "golden-tables")));
    Path text =
        Files.copy(
            jar.getPath("test-data/postgresql", file),
            folder.path().resolve(file),
            StandardCopyOption.REPLACE_EXISTING);
    folder.write(
        table,
        "FROM read_csv('%s', delim = '\t', header = false, columns = {%s})"
            .formatted(text, columns));
    definitions.put(table, "SELECT * FROM " + folder.fileLiteral(table));
  }
}
