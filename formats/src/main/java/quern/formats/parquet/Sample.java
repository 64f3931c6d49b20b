package quern.formats.parquet;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import quern.execution.memory.Allocator;
import quern.execution.memory.Arena;
import quern.execution.memory.Buffer;
import quern.execution.memory.BufferPool;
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

  private final List<Segment> segments;
  private final Map<Integer, Optional<Vector>> columns = new ConcurrentHashMap<>();

  Sample(List<Segment> all) {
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

  private boolean isSmall(int column) {
    return segments.stream()
        .allMatch(
            segment ->
                segment.columns().get(column).refusal() == null
                    && segment.chunk(column).uncompressedBytes() / segment.rows()
                        <= MOST_VALUE_BYTES);
  }

  private @Nullable Vector read(int column) {
    try (BufferPool pool = new BufferPool(new MemoryBudget(Runtime.getRuntime().maxMemory()));
        Arena arena = pool.newArena()) {
      Allocator allocator = arena.newAllocator();
      VectorBuilder builder =
          new VectorBuilder(segments.get(0).columns().get(column).type(), ROWS, allocator);
      for (Segment segment : segments) {
        try (SegmentReader reader = new SegmentReader(allocator)) {
          ColumnReader values = reader.columns(List.of(column))[0];
          reader.open(segment);
          if (!readRuns(values, segment.rows(), builder)) {
            return null;
          }
        } catch (DamageException e) {
          throw e.in(segment.file());
        }
      }
      return detached(builder.build());
    }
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
