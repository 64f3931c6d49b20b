package quern.benchmarks;

import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import quern.execution.hash.GroupTable;
import quern.execution.hash.RowHashes;
import quern.execution.sort.RowSorter;
import quern.execution.sort.SortKey;
import quern.execution.type.Primitive;
import quern.execution.vector.Batch;
import quern.execution.vector.Gather;
import quern.execution.vector.Vectors;
import quern.rdd.CloseableIterator;

/** Gathers, hashes, groups and sorts one column. */
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the set-up.
public class ColumnBenchmark extends KernelBenchmark {
  @Param({"BIGINT", "STRING"})
  public Primitive type;

  @Param({"1000", "1000000"})
  public int distinct;

  private final int[] randomRows = random.ints(BATCH_ROWS, 0, BATCH_ROWS).toArray();
  private final long[] hashes = new long[BATCH_ROWS];
  private final int[] groups = new int[BATCH_ROWS];
  private List<Batch> input;
  private Batch whole;

  @Setup
  public void generate() {
    input = randomBatches(type, distinct);
    whole = new Batch(ROWS, Vectors.concatenate(type, input, 0, allocator));
  }

  @Benchmark
  public long gather() {
    return drain(
        CloseableIterator.of(input)
            .map(batch -> Gather.rows(batch, randomRows, BATCH_ROWS, allocator)));
  }

  @Benchmark
  public long[] hash() {
    for (Batch batch : input) {
      RowHashes.compute(batch.columns(), 0, BATCH_ROWS, hashes);
    }
    return hashes;
  }

  @Benchmark
  public int group() {
    try (GroupTable table = new GroupTable(List.of(type), context)) {
      for (Batch batch : input) {
        table.assign(batch.columns(), BATCH_ROWS, groups);
      }
      return table.size();
    }
  }

  @Benchmark
  public int[] sort() {
    return RowSorter.sort(whole, List.of(SortKey.ascending(0)), context);
  }
}
