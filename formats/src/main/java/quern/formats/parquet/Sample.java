package quern.formats.parquet;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import quern.execution.memory.Allocator;
import quern.execution.memory.Arena;
import quern.execution.memory.Buffer;
import quern.execution.memory.BufferPool;
import quern.execution.source.ColumnStatistics;
import quern.execution.type.StructType;
import quern.execution.vector.Vector;
import quern.execution.vector.VectorBuilder;
import quern.formats.parquet.decode.ColumnReader;
import quern.formats.parquet.decode.Rows;
import quern.formats.parquet.metadata.DamageException;
import quern.rdd.memory.MemoryBudget;

/**
 * A few thousand rows of a table, for estimates only: short runs, spread evenly over at most two
 * row groups, as each further one costs a page or more of every sampled column.
 */
final class Sample {
  /** The rows that are adjacent in the table, which shows how clustered a column is. */
  static final int RUN_ROWS = 16;

  private static final int ROWS = 4096;
  private static final int FEWEST_GROUP_ROWS = 512;

  /** Longer values are not worth their memory. */
  private static final int MOST_VALUE_BYTES = 256;

  private final StructType schema;
  private final List<Segment> segments;
  private final Map<Integer, Optional<Vector>> columns = new ConcurrentHashMap<>();

  Sample(StructType schema, List<Segment> all) {
    this.schema = schema;
    int count = all.size();
    segments = count <= 2 ? all : List.of(all.get(count / 4), all.get(count * 3 / 4));
  }

  /** Whether it has enough rows to speak for a table of {@code tableRows}. */
  boolean represents(long tableRows) {
    return tableRows > 0 && Segment.rows(segments) >= Math.min(tableRows, FEWEST_GROUP_ROWS);
  }

  /** Lends the sample of a column, which is read when first asked for, unless it is too wide. */
  Optional<Vector> column(int column) {
    return columns.computeIfAbsent(
        column, unused -> isSmall(column) ? Optional.ofNullable(read(column)) : Optional.empty());
  }

  /** An estimate of a column's distinct values in the whole table, or a negative number. */
  long distinct(int column, long tableRows) {
    if (!isSmall(column)) {
      return ColumnStatistics.UNKNOWN;
    }
    List<long[]> dictionaries = new ArrayList<>();
    BiPredicate<ColumnReader, Integer> collect =
        (values, rows) -> {
          long[] hashes = dictionaryHashes(values, rows);
          dictionaries.add(hashes);
          return hashes.length > 0;
        };
    if (withAllocator(allocator -> allMatch(column, allocator, collect))) {
      return DistinctEstimator.fromDictionaries(
          dictionaries, (double) tableRows / (double) Segment.rows(segments));
    }
    return column(column)
        .map(values -> DistinctEstimator.estimate(values, tableRows))
        .orElse(ColumnStatistics.UNKNOWN);
  }

  private boolean isSmall(int column) {
    return segments.stream()
        .allMatch(
            segment ->
                segment.flat(column) != null
                    && segment.uncompressedBytes(column) / segment.rows() <= MOST_VALUE_BYTES);
  }

  private @Nullable Vector read(int column) {
    return withAllocator(
        allocator -> {
          VectorBuilder builder = new VectorBuilder(schema.field(column).type(), ROWS, allocator);
          boolean whole =
              allMatch(column, allocator, (values, rows) -> readRuns(values, rows, builder));
          return whole ? detached(builder.build()) : null;
        });
  }

  private static <T extends @Nullable Object> T withAllocator(Function<Allocator, T> work) {
    try (BufferPool pool = new BufferPool(new MemoryBudget(Runtime.getRuntime().maxMemory()));
        Arena arena = pool.newArena()) {
      return work.apply(arena.newAllocator());
    }
  }

  /** Gives a reader of each segment, and its count of rows, to {@code test} until that fails. */
  private boolean allMatch(
      int column, Allocator allocator, BiPredicate<ColumnReader, Integer> test) {
    for (Segment segment : segments) {
      try (SegmentReader reader = new SegmentReader(schema, ROWS, allocator)) {
        ColumnReader values = (ColumnReader) reader.columns(List.of(column))[0];
        reader.open(segment);
        if (!test.test(values, segment.rows())) {
          return false;
        }
      } catch (DamageException e) {
        throw e.in(segment.file());
      }
    }
    return true;
  }

  /**
   * None unless the dictionary has all of the chunk's values, as it has if the last page uses it.
   */
  private static long[] dictionaryHashes(ColumnReader values, int rows) {
    values.seek(rows - 1);
    return values.hasIds() ? DistinctEstimator.hashes(values.dictionary()) : new long[0];
  }

  /** Gives up on long values, which a dictionary hides from the size of a chunk. */
  private boolean readRuns(ColumnReader values, int rows, VectorBuilder builder) {
    long room = (long) ROWS * MOST_VALUE_BYTES;
    long share = Math.min(rows, ROWS * (long) rows / Segment.rows(segments));
    long runs = (share + RUN_ROWS - 1) / RUN_ROWS;
    // Even steps could keep time with a pattern in the data. The seed picks the same rows of
    // every column.
    SplittableRandom jitter = new SplittableRandom(rows);
    for (long run = 0; run < runs; run++) {
      int first = (int) (run * rows / runs);
      int limit = (int) ((run + 1) * rows / runs);
      int row = first + jitter.nextInt(Math.max(1, limit - first - RUN_ROWS + 1));
      int end = (int) Math.min((long) row + RUN_ROWS, limit);
      while (row < end) {
        int count = Math.min(end, values.seek(row)) - row;
        try (Vector vector = values.read(Rows.range(row, count))) {
          for (int i = 0; i < count && !vector.layout().isFixedWidth(); i++) {
            room -= vector.isNull(i) ? 0 : vector.end(i) - vector.start(i);
          }
          if (room < 0) {
            return false;
          }
          builder.appendRange(vector, 0, count);
        }
        row += count;
      }
    }
    return true;
  }

  /** A copy in memory that the garbage collector frees, so that it can outlive any query. */
  private static Vector detached(Vector vector) {
    Buffer validity = vector.validity() == null ? null : detached(vector.validity());
    return vector.layout().isFixedWidth()
        ? Vector.fixed(vector.type(), vector.length(), validity, detached(vector.data()))
        : Vector.bytes(
            vector.type(),
            vector.length(),
            validity,
            detached(vector.offsets()),
            detached(vector.data()));
  }

  private static Buffer detached(Buffer buffer) {
    Buffer copy =
        Buffer.viewOf(
            ByteBuffer.allocateDirect(Math.toIntExact(buffer.capacity() + Buffer.PADDING)));
    copy.copyFrom(0, buffer, 0, buffer.capacity());
    return copy;
  }
}
