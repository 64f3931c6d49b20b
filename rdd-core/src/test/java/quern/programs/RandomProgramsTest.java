package quern.programs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import quern.rdd.HashPartitioner;
import quern.rdd.Pair;
import quern.rdd.PairRdd;
import quern.rdd.StorageLevel;

/** Random programs give what the same steps give on plain lists. */
class RandomProgramsTest extends ProgramFixture {
  private static final int PROGRAMS = 60;
  private static final int MOST_ROWS = 6_000;

  /** An RDD, and what it should hold in any order. */
  private record Twin(PairRdd<Integer, Long> rdd, List<Pair<Integer, Long>> rows) {}

  @ParameterizedTest
  @ValueSource(strings = {"ample", "tiny", "failing"})
  void agreeWithJavaCollections(String setup) {
    if (setup.equals("tiny")) {
      reopen(20_000);
    } else if (setup.equals("failing")) {
      bench.failFirstAttempts();
    }
    bench.setCheckpointDir(folder.resolve("checkpoints").toString());
    for (int seed = 0; seed < PROGRAMS; seed++) {
      Random random = new Random(31L * seed + setup.length());
      List<Twin> made = new ArrayList<>(List.of(source(random), source(random)));
      for (int step = 0; step < 6; step++) {
        Twin last = made.get(made.size() - 1);
        Twin other = made.get(random.nextInt(made.size()));
        Twin next = random.nextInt(3) == 0 ? binary(last, other, random) : unary(last, random);
        made.add(next.rows().size() <= MOST_ROWS ? next : last);
      }
      check(made.get(made.size() - 1), seed);
      check(made.get(random.nextInt(made.size())), seed);
    }
    assertThat(bench.spilledBytes() > 1 << 20).isEqualTo(setup.equals("tiny"));
  }

  private static void check(Twin twin, int seed) {
    assertThat(tally(twin.rdd().collect()))
        .as(() -> "seed " + seed + "\n" + twin.rdd().toDebugString())
        .isEqualTo(tally(twin.rows()));
  }

  private static Map<Pair<Integer, Long>, Long> tally(List<Pair<Integer, Long>> rows) {
    return rows.stream().collect(Collectors.groupingBy(row -> row, Collectors.counting()));
  }

  private Twin source(Random random) {
    int size = new int[] {0, 3, 60, 60, 5_000}[random.nextInt(5)];
    int keys = 1 + size / 2 + random.nextInt(size + 1);
    List<Pair<Integer, Long>> rows = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      Integer key = random.nextInt(size) == 0 ? null : random.nextInt(keys) - keys / 3;
      rows.add(new Pair<>(key, random.nextLong(5)));
    }
    return new Twin(bench.parallelizePairs(rows, 1 + random.nextInt(4)), rows);
  }

  private static Twin unary(Twin in, Random random) {
    PairRdd<Integer, Long> rdd = in.rdd();
    List<Pair<Integer, Long>> rows = in.rows();
    int n = 1 + random.nextInt(4);
    return switch (random.nextInt(14)) {
      case 0 -> new Twin(rdd.mapToPair(p -> rekey(p)), rows.stream().map(p -> rekey(p)).toList());
      case 1 ->
          new Twin(
              rdd.filter(p -> p._2 % 3 != 0), rows.stream().filter(p -> p._2 % 3 != 0).toList());
      case 2 ->
          new Twin(
              rdd.flatMapValues(v -> Collections.nCopies(Math.floorMod(v, 3), v).iterator()),
              rows.stream()
                  .flatMap(p -> Collections.nCopies(Math.floorMod(p._2, 3), p).stream())
                  .toList());
      case 3 -> new Twin(rdd.reduceByKey(Long::sum, n), perKey(rows, RandomProgramsTest::sum));
      case 4 -> new Twin(rdd.groupByKey().mapValues(v -> sum(v)), perKey(rows, v -> sum(v)));
      case 5 ->
          new Twin(
              rdd.aggregateByKey(
                      new HashSet<Long>(),
                      n,
                      (set, v) -> union(set, List.of(v)),
                      (a, b) -> union(a, b))
                  .mapValues(set -> (long) set.size()),
              perKey(rows, values -> values.stream().distinct().count()));
      case 6 -> new Twin(rdd.distinct(n), rows.stream().distinct().toList());
      case 7 -> new Twin(rdd.repartition(n), rows);
      case 8 -> new Twin(rdd.coalesce(n), rows);
      case 9 -> new Twin(rdd.partitionBy(new HashPartitioner(n)), rows);
      case 10 -> new Twin(sorted(rdd, n), rows);
      case 11 -> {
        StorageLevel level = StorageLevel.values()[1 + random.nextInt(5)];
        yield new Twin(rdd.unpersist().persist(level), rows);
      }
      case 12 -> {
        rdd.checkpoint();
        yield in;
      }
      default -> new Twin(rdd.mapPartitionsToPair(all -> all, random.nextBoolean()), rows);
    };
  }

  private static PairRdd<Integer, Long> sorted(PairRdd<Integer, Long> rdd, int partitions) {
    PairRdd<Integer, Long> sorted = rdd.sortByKey(false, partitions);
    assertThat(sorted.keys().collect())
        .isSortedAccordingTo(Comparator.nullsLast(Comparator.<Integer>reverseOrder()));
    return sorted;
  }

  private static Twin binary(Twin a, Twin b, Random random) {
    PairRdd<Integer, Long> left = a.rdd();
    PairRdd<Integer, Long> right = b.rdd();
    Set<Pair<Integer, Long>> inRight = new HashSet<>(b.rows());
    return switch (random.nextInt(9)) {
      case 0 ->
          new Twin(left.union(right), Stream.concat(a.rows().stream(), b.rows().stream()).toList());
      case 1 ->
          new Twin(left.join(right).mapValues(p -> both(p._1, p._2)), join(a, b, false, false));
      case 2 ->
          new Twin(
              left.leftOuterJoin(right, 3).mapValues(p -> both(p._1, p._2.orElse(-1L))),
              join(a, b, true, false));
      case 3 ->
          new Twin(
              left.rightOuterJoin(right).mapValues(p -> both(p._1.orElse(-1L), p._2)),
              join(a, b, false, true));
      case 4 ->
          new Twin(
              left.fullOuterJoin(right).mapValues(p -> both(p._1.orElse(-1L), p._2.orElse(-1L))),
              join(a, b, true, true));
      case 5 ->
          new Twin(
              left.cogroup(right).mapValues(p -> both(sum(p._1), sum(p._2))),
              perKeyOfBoth(a, b, (x, y) -> Stream.of(both(sum(x), sum(y)))));
      case 6 ->
          new Twin(
              left.subtractByKey(right),
              perKeyOfBoth(a, b, (x, y) -> y.isEmpty() ? x.stream() : Stream.empty()));
      case 7 ->
          new Twin(
              left.subtract(right), a.rows().stream().filter(p -> !inRight.contains(p)).toList());
      default ->
          new Twin(
              left.intersection(right),
              a.rows().stream().filter(inRight::contains).distinct().toList());
    };
  }

  private static List<Pair<Integer, Long>> join(
      Twin a, Twin b, boolean keepLeft, boolean keepRight) {
    return perKeyOfBoth(
        a,
        b,
        (left, right) ->
            (left.isEmpty() && keepRight ? List.of(-1L) : left)
                .stream()
                    .flatMap(
                        x ->
                            (right.isEmpty() && keepLeft ? List.of(-1L) : right)
                                .stream().map(y -> both(x, y))));
  }

  private static List<Pair<Integer, Long>> perKeyOfBoth(
      Twin a, Twin b, BiFunction<List<Long>, List<Long>, Stream<Long>> results) {
    Map<Integer, List<Long>> left = groups(a.rows());
    Map<Integer, List<Long>> right = groups(b.rows());
    return union(new HashSet<>(left.keySet()), right.keySet()).stream()
        .flatMap(
            key ->
                results
                    .apply(left.getOrDefault(key, List.of()), right.getOrDefault(key, List.of()))
                    .map(value -> new Pair<>(key, value)))
        .limit(MOST_ROWS + 1)
        .toList();
  }

  private static List<Pair<Integer, Long>> perKey(
      List<Pair<Integer, Long>> rows, Function<List<Long>, Long> summary) {
    return groups(rows).entrySet().stream()
        .map(group -> new Pair<>(group.getKey(), summary.apply(group.getValue())))
        .toList();
  }

  private static Map<Integer, List<Long>> groups(List<Pair<Integer, Long>> rows) {
    Map<Integer, List<Long>> groups = new HashMap<>();
    rows.forEach(row -> groups.computeIfAbsent(row._1, key -> new ArrayList<>()).add(row._2));
    return groups;
  }

  private static Pair<Integer, Long> rekey(Pair<Integer, Long> row) {
    return new Pair<>(Objects.hash(row._1, row._2) / 7, row._2 + 1);
  }

  private static long both(long left, long right) {
    return 31 * left + right;
  }

  private static long sum(Iterable<Long> values) {
    return StreamSupport.stream(values.spliterator(), false).mapToLong(v -> v).sum();
  }

  private static <T> HashSet<T> union(HashSet<T> into, Collection<T> more) {
    into.addAll(more);
    return into;
  }
}
