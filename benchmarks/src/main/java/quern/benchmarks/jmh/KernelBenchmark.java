package quern.benchmarks.jmh;

import java.time.ZoneOffset;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import quern.execution.ExecContext;
import quern.execution.QuerySettings;
import quern.execution.memory.Allocator;
import quern.execution.memory.Arena;
import quern.execution.memory.BufferPool;
import quern.execution.type.Primitive;
import quern.execution.vector.Batch;
import quern.execution.vector.Vectors;
import quern.rdd.CloseableIterator;
import quern.rdd.TaskContext;
import quern.rdd.memory.MemoryBudget;

/**
 * What the benchmarks of the hot kernels share: a task on one thread, and seeded input. In each,
 * the methods named {@code limit…} do the least that the same rows need.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(KernelBenchmark.ROWS)
@Fork(1)
@Warmup(iterations = 3, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 300, timeUnit = TimeUnit.MILLISECONDS)
public abstract class KernelBenchmark {
  /** The rows that one invocation handles, so that scores are nanoseconds a row. */
  static final int ROWS = 1 << 20;

  static final int BATCH_ROWS = QuerySettings.DEFAULT_BATCH_ROWS;

  private final MemoryBudget budget = new MemoryBudget(Long.MAX_VALUE);
  private final BufferPool pool = new BufferPool(budget);
  private final Arena arena = pool.newArena();
  private final TaskContext task = TaskContext.standalone(budget);

  final Allocator allocator = arena.newAllocator();
  final ExecContext context =
      new ExecContext(new QuerySettings(BATCH_ROWS, ZoneOffset.UTC, 0), allocator, task);
  final SplittableRandom random = new SplittableRandom(1);

  /** Frees the input with all other memory. */
  @TearDown
  public void close() {
    task.close();
    arena.close();
    pool.close();
  }

  /**
   * {@link #ROWS} rows of one column, with values drawn from {@code distinct} multiples of {@code
   * spacing}.
   */
  List<Batch> randomBatches(Primitive type, int distinct, long spacing) {
    return Stream.generate(
            () ->
                batch(type, random.longs(BATCH_ROWS, 0, distinct).map(number -> number * spacing)))
        .limit(ROWS / BATCH_ROWS)
        .toList();
  }

  /** One column of {@code numbers}, or of text that is made from them. */
  Batch batch(Primitive type, LongStream numbers) {
    List<Object> values =
        numbers
            .<Object>mapToObj(number -> type == Primitive.STRING ? "Customer#" + number : number)
            .toList();
    return new Batch(values.size(), Vectors.of(type, values, allocator));
  }

  /** Counts and closes {@code batches}. */
  static long drain(CloseableIterator<Batch> batches) {
    try (batches) {
      long rows = 0;
      while (batches.hasNext()) {
        try (Batch batch = batches.next()) {
          rows += batch.rows();
        }
      }
      return rows;
    }
  }
}
