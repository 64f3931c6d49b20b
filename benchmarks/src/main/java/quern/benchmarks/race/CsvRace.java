package quern.benchmarks.race;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import quern.benchmarks.engine.Engine;
import quern.benchmarks.suite.Suite;
import quern.tpch.DataFolder;
import quern.tpch.Query;

/**
 * Aggregates TPC-H's lineitem from a CSV file that DuckDB wrote, with no options on either engine.
 * Quern keeps its survey of a file between queries, so the race is run twice: over one file, and
 * over a file that has a new name in each pass and is so surveyed every time.
 */
public final class CsvRace {
  private static final String AGGREGATION =
      """
      SELECT l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice),
             sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)), avg(l_discount), count(*)
      FROM %s WHERE l_shipdate <= DATE '1998-09-02'
      GROUP BY l_returnflag, l_linestatus ORDER BY l_returnflag, l_linestatus""";

  private CsvRace() {}

  /** Prints the times, and says whether Quern's answers were DuckDB's. */
  public static boolean run(RaceOptions options)
      throws IOException, SQLException, InterruptedException {
    DataFolder source = Suite.TPCH.generate(options.scale, options.data);
    Path file = write(source);
    List<Query> unseen = new ArrayList<>();
    for (int pass = 1; pass <= options.runs; pass++) {
      Path link = file.resolveSibling("link-" + pass + ".csv");
      Files.deleteIfExists(link);
      unseen.add(query("unseen-" + pass, Files.createLink(link, file)));
    }
    DataFolder folder = new DataFolder(source.path().resolve("csv"));
    Standings again =
        Duel.run(
            options,
            folder,
            List.of(query("same-file", file)),
            Engine.QUERN,
            Engine.DUCKDB,
            options.runs);
    Standings anew = Duel.run(options, folder, unseen, Engine.QUERN, Engine.DUCKDB, 1);
    System.out.printf(
        "%nlineitem as CSV at scale %s on %d threads: seconds%n%s%n%s%n",
        options.scale, options.threads, again, anew);
    return again.quernIsRight() && anew.quernIsRight();
  }

  private static Query query(String name, Path file) {
    return new Query(name, AGGREGATION.formatted(DataFolder.literal(file)));
  }

  private static Path write(DataFolder source) throws IOException, SQLException {
    Path file = Files.createDirectories(source.path().resolve("csv")).resolve("lineitem.csv");
    if (Files.notExists(file)) {
      Path partial = file.resolveSibling("lineitem.partial");
      try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
          Statement statement = duckDb.createStatement()) {
        statement.execute(
            "COPY (FROM %s) TO %s (FORMAT csv)"
                .formatted(source.fileLiteral("lineitem"), DataFolder.literal(partial)));
      }
      Files.move(partial, file);
    }
    return file;
  }
}
