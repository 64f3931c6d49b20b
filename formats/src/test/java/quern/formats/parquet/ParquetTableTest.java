package quern.formats.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static quern.execution.function.Calls.call;
import static quern.formats.Scans.column;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import quern.execution.expr.Expr;
import quern.execution.expr.Literal;
import quern.execution.source.ColumnFacts;
import quern.execution.source.ColumnStatistics;
import quern.execution.source.TableSource;
import quern.formats.FilesTest;
import quern.formats.Scans;

class ParquetTableTest extends FilesTest {
  @Test
  void cutsOneHugeRowGroupAmongThreads() throws Exception {
    TableSource table =
        scans.open(
            write("a.parquet", "SELECT range AS k FROM range(400000)", "ROW_GROUP_SIZE 1000000"));
    assertThat(table.splits(Scans.all(table), 3)).hasSize(3);
    AtomicLong next = new AtomicLong();
    scans.forEachBatch(
        table,
        Scans.all(table),
        4096,
        batch -> assertThat(batch.column(0).getLong(0)).isEqualTo(next.getAndAdd(batch.rows())));
    assertThat(next).hasValue(400000);
  }

  @Test
  void keepsNoSampleOfLongValues() throws Exception {
    TableSource table =
        scans.open(
            write("a.parquet", "SELECT repeat('x', 2000) || range % 2 AS s FROM range(5000)"));
    Expr filter = call("=", column(table, "s"), Literal.ofString("x"));
    assertThat(table.selectivity(List.of(filter), scans.context(4096))).isEmpty();
  }

  @Test
  void provesNoLimitThatNaNOrAZeroCouldSpoil() throws Exception {
    TableSource table =
        scans.open(
            write(
                "a.parquet",
                "SELECT a::DOUBLE, b::DOUBLE FROM (VALUES ('0', '1'), ('2.5', 'NaN')) v(a, b)"));

    assertThat(table.facts(0))
        .isEqualTo(new ColumnFacts(2, null, new ColumnFacts.Limit(2.5, true)));
    assertThat(table.facts(1)).isEqualTo(new ColumnFacts(2, null, null));
  }

  @Test
  void trustsNoStatisticsOfStringsFromOldArrow() throws Exception {
    Path file = write("a.parquet", "SELECT * FROM (VALUES ('m', 1), (NULL, 2)) v(s, k)");
    String bytes = Files.readString(file, StandardCharsets.ISO_8859_1);
    int writer = bytes.lastIndexOf("DuckDB version");

    for (String version : List.of("4.0.1", "6.0.0", "10.0.1", "11.0.0", "12.0.0", "21.0.0")) {
      String name = "parquet-cpp-arrow version " + version;
      Path copy = folder.resolve(version + ".parquet");
      Files.writeString(
          copy,
          bytes.substring(0, writer) + name + bytes.substring(writer + name.length()),
          StandardCharsets.ISO_8859_1);
      TableSource table = scans.open(copy);

      assertThat(table.facts(0).equals(ColumnFacts.UNKNOWN))
          .as(version)
          .isEqualTo(Integer.parseInt(version.split("\\.")[0]) < 12);
      assertThat(table.facts(1).values()).isEqualTo(2);
    }
  }

  @Test
  void packsSmallFiles() throws Exception {
    Path first = write("0.parquet", "SELECT 1 AS k");
    for (int i = 1; i < 200; i++) {
      Files.copy(first, folder.resolve(i + ".parquet"));
    }
    TableSource table = scans.open(folder);
    assertThat(table.splits(Scans.all(table), 2)).hasSizeBetween(2, 10);
    assertThat(scans.rows(folder)).hasSize(200);
  }

  /** Each chunk repeats its values many times, and yet has few of the column's. */
  @Test
  void estimatesDistinctValuesThatComeInRuns() throws Exception {
    Path file =
        write(
            "a.parquet",
            """
      SELECT CASE WHEN hash(range) % 20 > 0 THEN (hash(range // 12) % 20000)::INT * 9 END AS runs,
        'k' || hash(range // 40) % 3000 AS text, hash(range // 5000)::VARCHAR AS blocks, 'k' || range % 50 AS everywhere
      FROM range(400000)""",
            "ROW_GROUP_SIZE 40960");
    List<String> counts =
        duckDb.text("SELECT count(DISTINCT COLUMNS(*)) FROM '%s'".formatted(file)).get(0);

    List<ColumnStatistics> columns = scans.open(file).statistics().columns();

    for (int i = 0; i < counts.size(); i++) {
      assertThat(columns.get(i).distinct())
          .isCloseTo(Long.parseLong(counts.get(i)), withinPercentage(15));
    }
  }

  @Test
  void estimatesDistinctValuesAndSelectivity() throws Exception {
    TableSource table =
        scans.open(
            write(
                "a.parquet",
                """
        SELECT range * 7 AS key, CASE WHEN hash(range) % 9 > 0 THEN range // 4 * 100 END AS clustered, md5((hash(range) % 30000)::VARCHAR) AS scattered,
          nullif(range % 10, 0) * 5 AS few, range // 5000 * 9 AS sorted
        FROM range(200000)
        """,
                "ROW_GROUP_SIZE 40960"));
    List<ColumnStatistics> columns = table.statistics().columns();
    assertThat(table.statistics().rows()).isEqualTo(200000);
    assertThat(columns.get(0).distinct()).isEqualTo(200000);
    assertThat(columns.get(1).distinct()).isCloseTo(50000, withinPercentage(10));
    assertThat(columns.get(2).distinct()).isCloseTo(30000, withinPercentage(20));
    assertThat(columns.get(3)).isEqualTo(new ColumnStatistics(5L, 45L, 20000, 9, 8));
    assertThat(columns.get(4).distinct()).isEqualTo(40);

    Expr prefix = call("<", column(table, "scattered"), Literal.ofString("4"));
    assertThat(table.selectivity(List.of(prefix), scans.context(4096)).orElseThrow())
        .isCloseTo(0.25, withinPercentage(15));
    Expr early = call("<", column(table, "key"), Literal.ofLong(1000));
    assertThat(table.selectivity(List.of(early), scans.context(4096))).isEmpty();
  }
}
