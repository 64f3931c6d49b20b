package quern;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static quern.Functions.col;
import static quern.Functions.desc;
import static quern.Functions.sum;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.rdd.CloseableIterator;
import quern.rdd.LongAccumulator;
import quern.rdd.Rdd;
import quern.rdd.StorageLevel;
import quern.types.StructType;

class DatasetTest extends FrameFixture {
  enum Status {
    PAID,
    OPEN
  }

  record Sale(long id, String region, Integer amount, Status status) {}

  record Order(
      Sale sale,
      List<String> tags,
      Map<String, Double> rates,
      int[] counts,
      LocalDate day,
      Instant time,
      BigDecimal price) {}

  record Amount(int amount) {}

  record Tree(List<Tree> children) {}

  public static final class Person {
    private String name = "";
    private boolean adult;

    public String getName() {
      return name;
    }

    public void setName(String name) {
      this.name = name;
    }

    public boolean isAdult() {
      return adult;
    }

    public void setAdult(boolean adult) {
      this.adult = adult;
    }
  }

  private final Dataset<Sale> typed = sales.as(Encoders.bean(Sale.class));

  @Test
  void recordsGoInAndComeOut() {
    Order order =
        new Order(
            new Sale(1, "é", null, Status.OPEN),
            List.of("a"),
            Map.of("x", 1.5),
            new int[] {1, 2},
            LocalDate.of(1582, 10, 10),
            Instant.ofEpochSecond(-1, 1000),
            new BigDecimal("1.500000000000000000"));
    DataFrame frame = quern.createDataFrame(List.of(order), Order.class);
    assertThat(frame.schema().toDDL())
        .isEqualTo(
            "sale STRUCT<id: BIGINT, region: STRING, amount: INT, status: STRING>,tags ARRAY<STRING>,rates MAP<STRING, DOUBLE>,counts ARRAY<INT>,day DATE,time TIMESTAMP,price DECIMAL(38,18)");
    assertThat(frame.as(Encoders.bean(Order.class)).first())
        .usingRecursiveComparison()
        .isEqualTo(order);
  }

  @Test
  void beansHaveTheirPropertiesByName() {
    Person person =
        quern
            .sql("SELECT 'Ann' AS NAME, 3 AS extra, true AS adult")
            .as(Encoders.bean(Person.class))
            .first();
    DataFrame back = quern.createDataFrame(List.of(person), Person.class);
    assertThat(back.columns()).containsExactly("adult", "name");
    assertRows(back).containsExactly("[true,Ann]");
  }

  @Test
  void whatDoesNotFitIsRefused() {
    assertFails(
        ErrorCode.FIELD_NOT_FOUND, () -> sales.drop("region").as(Encoders.bean(Sale.class)));
    assertFails(ErrorCode.DATATYPE_MISMATCH, () -> quern.range(1).as(Encoders.INT()));
    assertFails(ErrorCode.NUM_COLUMNS_MISMATCH, () -> sales.as(Encoders.STRING()));
    assertFails(
            ErrorCode.NOT_NULL_VIOLATION,
            () -> sales.as(Encoders.bean(Amount.class)).collectAsList())
        .hasMessageContaining("`amount`");
    assertFails(ErrorCode.INVALID_ARGUMENT, () -> Encoders.bean(Tree.class));
    StructType schema = StructType.fromDDL("n INT, d DECIMAL(3,1)");
    assertFails(
            ErrorCode.DATATYPE_MISMATCH,
            () -> quern.createDataFrame(List.of(RowFactory.create(1L, null)), schema))
        .hasMessageContaining("`n`");
    assertFails(
        ErrorCode.NUM_COLUMNS_MISMATCH,
        () -> quern.createDataFrame(List.of(RowFactory.create(1)), schema));
    assertFails(
        ErrorCode.NUMERIC_VALUE_OUT_OF_RANGE,
        () ->
            quern.createDataFrame(List.of(RowFactory.create(1, new BigDecimal("99.95"))), schema));
  }

  @Test
  void aMadeRowEqualsAReadOne() {
    Row made = RowFactory.create(4, "west", null, "PAID");
    assertThat(sales.filter("id = 4").first()).isEqualTo(made).hasSameHashCodeAs(made);
  }

  @Test
  void mapsFiltersAndReduces() {
    assertRows(
            typed.filter(sale -> sale.status() == Status.OPEN).map(Sale::region, Encoders.STRING()))
        .containsExactly("west");
    assertThat(
            typed
                .flatMap(
                    sale -> Collections.nCopies((int) sale.id(), sale.id()).iterator(),
                    Encoders.LONG())
                .reduce(Long::sum))
        .isEqualTo(55);
    LongAccumulator seen = quern.longAccumulator();
    typed.foreach(sale -> seen.add(sale.id()));
    assertThat(seen.value()).isEqualTo(15);
    assertFails(
            ErrorCode.USER_FUNCTION_FAILED,
            () -> typed.map(sale -> sale.region().length(), Encoders.INT()).show())
        .hasMessageContainingAll("`map`", "NullPointerException");
    assertFails(
        ErrorCode.DIVIDE_BY_ZERO,
        () -> sales.selectExpr("id / 0").map(Row::size, Encoders.INT()).show());
  }

  @Test
  void groupsByKey() {
    KeyValueGroupedDataset<String, Sale> byRegion =
        typed.groupByKey(Sale::region, Encoders.STRING());
    assertRows(byRegion.count()).containsExactlyInAnyOrder("(east,2)", "(west,2)", "(null,1)");
    assertRows(
            byRegion
                .reduceGroups((a, b) -> a.id() > b.id() ? a : b)
                .map(pair -> pair._2().id(), Encoders.LONG()))
        .containsExactlyInAnyOrder("2", "4", "5");
    assertRows(
            byRegion.flatMapSortedGroups(
                new Column[] {desc("id")},
                (key, group) -> List.of(key + group.next().id()).iterator(),
                Encoders.STRING()))
        .containsExactlyInAnyOrder("east2", "west4", "null5");
    Aggregator<Sale, Long, Long> ids =
        Aggregator.of(
            () -> 0L,
            (total, sale) -> total + sale.id(),
            Long::sum,
            total -> total,
            Encoders.LONG(),
            Encoders.LONG());
    assertRows(byRegion.agg(ids.toColumn()))
        .containsExactlyInAnyOrder("(east,3)", "(west,7)", "(null,5)");
    assertRows(typed.select(ids.toColumn())).containsExactly("15");
  }

  @Test
  void mapsGroupsOfRowsThatSpanBatches() {
    DataFrame rows =
        quern
            .range(30_000)
            .selectExpr("CASE id % 3 WHEN 0 THEN 0D WHEN 1 THEN -0D * 1 ELSE 1D END AS k", "id");
    assertRows(
            rows.groupBy("k")
                .mapGroups(
                    (key, group) ->
                        Math.abs(key.getDouble(0))
                            + ":"
                            + CloseableIterator.<Row>of(group).toList().size(),
                    Encoders.STRING()))
        .containsExactlyInAnyOrder("0.0:20000", "1.0:10000");
  }

  @Test
  void arrangesPartitions() {
    Dataset<Long> numbers = quern.range(0, 12, 1, 2);
    assertThat(partitions(numbers))
        .containsExactly(List.of(0L, 1L, 2L, 3L, 4L, 5L), List.of(6L, 7L, 8L, 9L, 10L, 11L));
    assertThat(partitions(numbers.repartition(3))).hasSize(3).allMatch(part -> part.size() == 4);
    assertThat(partitions(numbers.repartition(5, col("id").mod(2))))
        .hasSize(5)
        .allMatch(part -> part.size() % 6 == 0);
    assertThat(partitions(numbers.sortWithinPartitions(desc("id")).coalesce(1)))
        .containsExactly(List.of(5L, 4L, 3L, 2L, 1L, 0L, 11L, 10L, 9L, 8L, 7L, 6L));
    List<List<Long>> ranges =
        partitions(numbers.repartitionByRange(3, desc("id")).sortWithinPartitions(desc("id")));
    assertThat(ranges).hasSize(3);
    assertThat(ranges.stream().flatMap(List::stream))
        .hasSize(12)
        .isSortedAccordingTo(Comparator.reverseOrder());
    assertThat(
            quern
                .range(50_000)
                .repartition(7, col("id"))
                .join(quern.range(40_000).hint("shuffle_hash"), "id")
                .count())
        .isEqualTo(40_000);
  }

  @Test
  void aPromisedPartitioningSavesAShuffle() {
    DataFrame byKey = quern.range(1000).withColumn("k", col("id").mod(10)).repartition(4, col("k"));
    DataFrame kept = byKey.mapPartitions(rows -> rows, byKey.encoder(), true).groupBy("k").count();
    assertThat(occurrences("Shuffle", kept)).isOne();
    assertThat(
            occurrences(
                "Shuffle", byKey.mapPartitions(rows -> rows, byKey.encoder()).groupBy("k").count()))
        .isEqualTo(2);
    assertThat(kept.collectAsList()).hasSize(10).allMatch(row -> row.getLong(1) == 100);
  }

  @Test
  void goesToAnRddAndBack() {
    Rdd<Row> totals = sales.groupBy("status").count().toRdd();
    assertThat(totals.keyBy(row -> row.getString(0)).sortByKey().values().collect())
        .containsExactly(RowFactory.create("OPEN", 1L), RowFactory.create("PAID", 4L));
    DataFrame back =
        quern.createDataFrame(
            totals.map(row -> RowFactory.create(row.get(0), row.getLong(1) * 2)),
            StructType.fromDDL("status STRING, n LONG"));
    assertRows(sales.join(back, "status").groupBy().sum("n")).containsExactly("[34]");
    assertThat(totals.count()).isEqualTo(2);
    assertThat(quern.range(100_000).limit(3).toRdd().count()).isEqualTo(3);
    assertThat(quern.createDataFrame(typed.toRdd(), Sale.class).filter("amount = 30").count())
        .isEqualTo(2);
    assertThat(quern.createDataset(quern.<String>emptyRDD(), Encoders.STRING()).count()).isZero();
  }

  @Test
  void stepsOfJavaCodeWorkInsideSqlsSubqueries() {
    quern.range(20).repartition(3).map(id -> id * 2, Encoders.LONG()).createTempView("even");
    assertRows(
            quern.sql(
                "SELECT (SELECT max(value) FROM even WHERE value < id) FROM range(0, 7, 3) ORDER BY id"))
        .containsExactly("[null]", "[2]", "[4]");
  }

  @Test
  void closingTheSessionStopsAnRddThatReadsItsMemory() {
    Rdd<Long> endless = quern.range(1L << 50).toRdd();
    CompletableFuture<Void> started = new CompletableFuture<>();
    CompletableFuture<Long> count =
        CompletableFuture.supplyAsync(endless.filter(id -> started.complete(null))::count);
    started.join();
    quern.close();
    assertThatThrownBy(count::join).hasCauseInstanceOf(QuernException.class);
  }

  @Test
  void aCacheIsFilledOnceAndKeepsItsPartitions() {
    AtomicInteger calls = new AtomicInteger();
    Dataset<Long> counted =
        quern.range(0, 12, 1, 3).map(id -> id + 0L * calls.incrementAndGet(), Encoders.LONG());
    Dataset<Long> earlier = counted.filter("value > 5");
    counted.cache().createTempView("v");
    DataFrame viaSql = quern.sql("SELECT sum(value) FROM v");
    assertThat(calls).hasValue(0);
    assertThat(earlier.count()).isEqualTo(6);
    assertRows(viaSql).containsExactly("[66]");
    assertThat(partitions(counted)).hasSize(3).allMatch(part -> part.size() == 4);
    assertThat(calls).hasValue(12);
    quern.catalog().clearCache();
    assertThat(counted.storageLevel()).isEqualTo(StorageLevel.NONE);
    assertRows(viaSql).containsExactly("[66]");
    assertThat(calls).hasValue(24);
  }

  @Test
  void aCacheFollowsItsTableAndACheckpointDoesNot() {
    quern.sql("CREATE TABLE t AS SELECT 1 AS n");
    DataFrame inner = quern.table("t").cache();
    DataFrame outer = inner.selectExpr("sum(n)").cache();
    DataFrame fixed = outer.localCheckpoint();
    quern.sql("INSERT INTO t VALUES (2)");
    assertRows(outer).containsExactly("[3]");
    assertRows(fixed).containsExactly("[1]");
  }

  @Test
  void aCacheLargerThanTheMemoryMovesToDiskAndIsFreed() {
    try (Quern small = Quern.builder().config("memory", "16m").config("threads", 2).open()) {
      Dataset<Long> large = small.range(4_000_000).cache();
      assertRows(large.agg(sum("id"))).containsExactly("[7999998000000]");
      large.unpersist();
      assertThat(small.rddContext().memory().used()).isZero();
    }
  }

  private static <T> List<List<T>> partitions(Dataset<T> rows) {
    return rows.toRdd().glom().collect();
  }
}
