package quern.formats.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.execution.function.Calls.call;
import static quern.formats.Scans.column;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import quern.error.ErrorCode;
import quern.execution.expr.ColumnRef;
import quern.execution.expr.Expr;
import quern.execution.expr.Literal;
import quern.execution.source.KeyFilter;
import quern.execution.source.ScanRequest;
import quern.execution.source.ScanRequest.ColumnKeyFilter;
import quern.execution.source.TableSource;
import quern.execution.type.Field;
import quern.execution.vector.Vector;
import quern.formats.FilesTest;
import quern.formats.Scans;

class ParquetFilterTest extends FilesTest {
  private static final String MIXED =
      """
      SELECT range::INT AS sorted, CASE WHEN range // 2048 <> 1 AND hash(range) % 9 > 0 THEN (hash(range, 1) % 40)::BIGINT END AS few,
        nullif(hash(range, 2) % 3000, 7)::BIGINT AS many, nullif(chr(65 + (range // 900)::INT * 30), 'A') AS word,
        CASE WHEN range % 11 > 0 THEN md5(range::VARCHAR) END AS text, (range / 100)::DECIMAL(9,2) AS price,
        CASE WHEN range = 100 THEN 'NaN'::DOUBLE ELSE range / 8 END AS real
      FROM range(7000)
      """;

  private final Random random = new Random(5);

  private record Predicate(Expr expr, String sql) {}

  /** The keys from {@code min} to {@code max}; it counts the values that it is shown. */
  private record KeyRange(long min, long max, AtomicLong tested) implements KeyFilter {
    @Override
    public int select(Vector keys, int[] rows, int count, int[] out) {
      tested.addAndGet(count);
      int kept = 0;
      for (int row = 0; row < count; row++) {
        if (!keys.isNull(row) && mayMatchRange(keys.getLong(row), keys.getLong(row))) {
          out[kept++] = row;
        }
      }
      return kept;
    }

    @Override
    public boolean mayMatchRange(long low, long high) {
      return low <= max && high >= min;
    }
  }

  @Test
  void randomFiltersKeepTheRowsThatDuckDbKeeps() throws Exception {
    Path file = write("a.parquet", MIXED, "ROW_GROUP_SIZE 2048");
    compareWithDuckDb(file, 80);
  }

  @Test
  void filtersSpanPagesThatEndAtDifferentRows() throws Exception {
    Path file =
        new PagedFile()
            .column("a", 70, longs(3000, row -> row % 13 == 0 ? null : (long) row / 3))
            .column("b", 333, longs(3000, row -> row / 400 == 2 ? null : (long) random.nextInt(50)))
            .column("c", 1001, longs(3000, row -> (long) random.nextInt(1000)))
            .write(folder.resolve("a.parquet"));
    compareWithDuckDb(file, 60);
  }

  @Test
  void readsIdsOfEveryWidth() throws Exception {
    for (int distinct : new int[] {1, 2, 127, 128, 129, 40000}) {
      String query =
          "SELECT CASE WHEN range %% 50 > 0 THEN range * 7 %% %d END AS k FROM range(%d)"
              .formatted(distinct, 1000 + distinct);
      Path file = write(distinct + ".parquet", query, "DICTIONARY_SIZE_LIMIT 100000");
      TableSource table = scans.open(file);
      Expr filter = call("<>", column(table, "k"), Literal.ofLong(1));
      assertSameRows(
          scans.rows(table, Scans.all(table, filter)),
          duckDb.rows(file, table.schema().fields(), "k <> 1"));
    }
  }

  @Test
  void readsNoPageWithoutAPassingRow() throws Exception {
    PagedFile writer =
        new PagedFile()
            .column("k", 1000, longs(1000, row -> (long) row))
            .column("v", 100, longs(1000, row -> 2L * row));
    int lastPageByte = writer.position() - 1;
    Path file = writer.write(folder.resolve("a.parquet"));
    byte[] bytes = Files.readAllBytes(file);
    bytes[lastPageByte] ^= 1;
    TableSource table = scans.open(Files.write(file, bytes));

    assertThat(
            scans.rows(table, Scans.all(table, call("=", column(table, "k"), Literal.ofLong(899)))))
        .containsExactly(List.of(899L, 1798L));
    assertThat(scans.rows(table, new ScanRequest(List.of(), List.of(), List.of()))).hasSize(1000);
    assertFails(() -> scans.rows(table, Scans.all(table)), ErrorCode.CORRUPT_FILE, "checksum");
  }

  @Test
  void aFilterThatCanFailSeesOnlyRowsThatPassedThoseBefore() throws Exception {
    TableSource table =
        scans.open(
            write("a.parquet", "SELECT range % 5 AS d, range % 5 > 0 AS safe FROM range(20000)"));
    Expr risky = call("=", call("%", Literal.ofLong(9), column(table, "d")), Literal.ofLong(1));
    assertThat(scans.rows(table, Scans.all(table, column(table, "safe"), risky), 100))
        .hasSize(8000);
    assertFails(() -> scans.rows(table, Scans.all(table, risky)), ErrorCode.DIVIDE_BY_ZERO, "zero");
  }

  @Test
  void aSelectiveFilterGivesFewBatchesThatShareADictionary() throws Exception {
    TableSource table =
        scans.open(
            write(
                "a.parquet",
                "SELECT range % 50 AS k, 'w' || range % 3 AS word FROM range(100000)"));
    List<Vector> dictionaries = new ArrayList<>();
    scans.forEachBatch(
        table,
        Scans.all(table, call("=", column(table, "k"), Literal.ofLong(3))),
        1000,
        batch -> dictionaries.add(batch.column(1).values()));
    assertThat(dictionaries).hasSizeBetween(2, 4).containsOnly(dictionaries.get(0));
  }

  @Test
  void keyFiltersSkipRowGroupsRunOnDictionariesAndRestWhenUseless() throws Exception {
    TableSource table =
        scans.open(
            write(
                "a.parquet",
                "SELECT range AS k, range % 10 AS few FROM range(102400)",
                "ROW_GROUP_SIZE 10240"));
    assertThat(testedByKeys(table, 0, 20000, 20009, 10)).isEqualTo(10240);
    assertThat(testedByKeys(table, 1, 3, 4, 20480)).isEqualTo(100);
    assertThat(testedByKeys(table, 0, 0, 200000, 102400)).isLessThan(102400);
  }

  private long testedByKeys(TableSource table, int column, long min, long max, int expectedRows) {
    KeyRange keys = new KeyRange(min, max, new AtomicLong());
    assertThat(
            scans
                .rows(
                    table,
                    new ScanRequest(
                        List.of(), List.of(), List.of(new ColumnKeyFilter(column, keys))))
                .size())
        .isEqualTo(expectedRows);
    return keys.tested().get();
  }

  private void compareWithDuckDb(Path file, int cases) throws Exception {
    TableSource table = scans.open(file);
    List<List<Object>> all = scans.rows(file);
    for (int i = 0; i < cases; i++) {
      List<Predicate> conjuncts =
          Stream.generate(() -> predicate(table, all, 2)).limit(1 + random.nextInt(3)).toList();
      // Hidden in a CASE, so that DuckDB does not skip row groups itself.
      String sql =
          conjuncts.stream()
              .map(Predicate::sql)
              .collect(Collectors.joining(" AND ", "CASE WHEN ", " THEN 1 END = 1"));
      ScanRequest request =
          Scans.all(table, conjuncts.stream().map(Predicate::expr).toArray(Expr[]::new));
      assertSameRows(
          scans.rows(table, request, i % 2 == 0 ? 4096 : 37),
          duckDb.rows(file, table.schema().fields(), sql));
    }
  }

  private Predicate predicate(TableSource table, List<List<Object>> rows, int depth) {
    int kind = random.nextInt(depth == 0 ? 7 : 11);
    if (kind >= 7) {
      Predicate left = predicate(table, rows, depth - 1);
      Predicate right = predicate(table, rows, depth - 1);
      String connective = kind == 8 ? "and" : "or";
      return kind == 7
          ? new Predicate(call("not", left.expr()), "NOT (" + left.sql() + ")")
          : new Predicate(
              call(connective, left.expr(), right.expr()),
              "(%s %s %s)".formatted(left.sql(), connective, right.sql()));
    }
    int index = random.nextInt(table.schema().size());
    Field field = table.schema().field(index);
    Expr column = new ColumnRef(index, field.type());
    Literal value = new Literal(rows.get(random.nextInt(rows.size())).get(index), field.type());
    Literal other = new Literal(rows.get(random.nextInt(rows.size())).get(index), field.type());
    String operator = List.of("=", "<>", "<", "<=", ">", ">=").get(random.nextInt(6));
    return switch (kind) {
      case 0 -> new Predicate(call("isnull", column), field.name() + " IS NULL");
      case 1 ->
          new Predicate(
              call("in", column, value, other),
              "%s IN (%s, %s)".formatted(field.name(), sql(value), sql(other)));
      case 2, 3 ->
          new Predicate(call(operator, value, column), sql(value) + operator + field.name());
      default -> new Predicate(call(operator, column, value), field.name() + operator + sql(value));
    };
  }

  private static String sql(Literal literal) {
    return literal.isNull() ? "NULL" : "'" + literal.value() + "'";
  }

  private static List<Long> longs(int rows, IntFunction<Long> value) {
    return IntStream.range(0, rows).mapToObj(value).toList();
  }
}
