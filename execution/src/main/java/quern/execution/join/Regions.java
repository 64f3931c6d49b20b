package quern.execution.join;

import java.util.function.IntConsumer;
import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;

/**
 * One entry for each build row, sorted by the region of an index that the row belongs in. Threads
 * then fill different regions with no lock, and each region fits a core's cache.
 *
 * <p>An entry's low half is its row plus one, or 0 for a row that is left out, and its high half
 * tells its place. Within a region the rows keep their order.
 */
final class Regions implements AutoCloseable {
  /** A region has about this many bytes of the index. */
  private static final int REGION_BYTES = 256 << 10;

  private static final int MOST_REGIONS = 1024;

  private final Buffer entries;
  private final int[] starts;

  /** Writes the entries of some rows to the start of an array. */
  @FunctionalInterface
  interface Maker {
    void make(int from, int count, long[] entries);
  }

  /** Shifting an entry right by {@code shift} gives its region, where there are several. */
  Regions(int rows, int count, int shift, Maker maker, Parallel parallel, Allocator allocator) {
    Buffer unsorted = allocator.allocate(8L * rows);
    long[][] chunks = new long[parallel.threads()][Math.min(rows, Parallel.Chunk.ROWS)];
    int[][] next = new int[parallel.threads()][count];
    parallel.forChunks(
        rows,
        (part, from, to) -> {
          maker.make(from, to - from, chunks[part]);
          store(chunks[part], from, to, unsorted);
          if (count > 1) {
            countRegions(chunks[part], to - from, shift, next[part]);
          }
        });
    this.starts = new int[count + 1];
    starts[count] = rows;
    if (count == 1) {
      this.entries = unsorted;
      return;
    }
    for (int region = 0, at = 0; region < count; region++) {
      starts[region] = at;
      for (int[] ofPart : next) {
        at += ofPart[region];
        ofPart[region] = at - ofPart[region];
      }
    }
    Buffer sorted = allocator.allocate(8L * rows);
    parallel.forChunks(
        rows, (part, from, to) -> move(unsorted, from, to, shift, next[part], sorted));
    unsorted.close();
    this.entries = sorted;
  }

  /** How many regions suit an index of this size: a power of two. */
  static int countFor(long indexBytes, Parallel parallel) {
    long forThreads =
        Math.min(parallel.threads() == 1 ? 1 : 2L * parallel.threads(), indexBytes >>> 12);
    long wanted =
        Math.max(forThreads, indexBytes > 4L * REGION_BYTES ? indexBytes / REGION_BYTES : 1);
    return Integer.highestOneBit((int) Math.min(MOST_REGIONS, wanted));
  }

  /** The row of an entry, or {@link JoinIndex#END} if it is left out. */
  static int row(long entry) {
    return (int) entry - 1;
  }

  Buffer entries() {
    return entries;
  }

  /** Where a region's entries start; that of the next is where they end. */
  int start(int region) {
    return starts[region];
  }

  /** Runs {@code action} on each region. */
  void forEach(Parallel parallel, IntConsumer action) {
    int count = starts.length - 1;
    int parts = Math.min(count, 4 * parallel.threads());
    parallel.run(
        parts,
        part -> {
          for (int region = part; region < count; region += parts) {
            action.accept(region);
          }
        });
  }

  @Override
  public void close() {
    entries.close();
  }

  private static void store(long[] chunk, int from, int to, Buffer target) {
    for (int row = from; row < to; row++) {
      target.setLong(row, chunk[row - from]);
    }
  }

  private static void countRegions(long[] chunk, int rows, int shift, int[] counts) {
    for (int i = 0; i < rows; i++) {
      counts[(int) (chunk[i] >>> shift)]++;
    }
  }

  private static void move(Buffer source, int from, int to, int shift, int[] next, Buffer target) {
    for (int row = from; row < to; row++) {
      long entry = source.getLong(row);
      target.setLong(next[(int) (entry >>> shift)]++, entry);
    }
  }
}
