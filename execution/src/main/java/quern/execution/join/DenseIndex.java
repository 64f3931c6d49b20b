package quern.execution.join;

import org.jspecify.annotations.Nullable;
import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;
import quern.execution.vector.Vector;

/**
 * The index of one integer key that fits a {@link KeyBitmap}, with no hashing and no collisions.
 * The bitmap rejects strangers. A key's chain is found at its offset or, where keys are sparse, at
 * its rank among the set bits.
 */
final class DenseIndex implements JoinIndex {
  private static final int MOST_SLOTS_A_ROW = 4;
  private static final int SMALL_RANGE = 1 << 16;

  private final KeyBitmap bitmap;
  private final long[] words;

  /** The number of set bits before each word. */
  private final int @Nullable [] ranks;

  private final Buffer heads;
  private final @Nullable Buffer links;

  DenseIndex(Vector keys, KeyBitmap bitmap, Parallel parallel, Allocator allocator) {
    this.bitmap = bitmap;
    this.words = bitmap.words();
    int[] before = new int[words.length];
    int distinct = 0;
    for (int word = 0; word < words.length; word++) {
      before[word] = distinct;
      distinct += Long.bitCount(words[word]);
    }
    boolean direct = bitmap.size() <= SMALL_RANGE + (long) MOST_SLOTS_A_ROW * distinct;
    int slots = direct ? (int) bitmap.size() : distinct;
    this.ranks = direct ? null : before;
    this.heads = allocator.allocate(4L * slots);
    this.links = distinct == keys.length() ? null : allocator.allocate(4L * keys.length());
    if (links == null) {
      parallel.forChunks(keys.length(), (part, from, to) -> place(keys, from, to));
    } else {
      chain(keys, slots, links, parallel, allocator);
    }
  }

  KeyBitmap bitmap() {
    return bitmap;
  }

  @Override
  public int lookUp(Vector[] keys, int rows, int[] probeRows, int[] buildRows, long[] scratch) {
    Vector key = keys[0];
    int count = bitmap.select(key, null, rows, probeRows);
    for (int i = 0; i < count; i++) {
      buildRows[i] = heads.getInt(slot(key.getLong(probeRows[i])));
    }
    return count;
  }

  @Override
  public @Nullable Buffer links() {
    return links;
  }

  @Override
  public void close() {
    heads.close();
    if (links != null) {
      links.close();
    }
  }

  private int slot(long key) {
    int offset = bitmap.offset(key);
    return ranks == null
        ? offset
        : ranks[offset >>> 6] + Long.bitCount(words[offset >>> 6] & ((1L << offset) - 1));
  }

  /** No two rows have one slot, so threads need no lock. */
  private void place(Vector keys, int from, int to) {
    for (int row = from; row < to; row++) {
      heads.setInt(slot(keys.getLong(row)), row);
    }
  }

  private void chain(Vector keys, int slots, Buffer next, Parallel parallel, Allocator allocator) {
    heads.fill(0, 4L * slots, (byte) END);
    int bits = Integer.SIZE - Integer.numberOfLeadingZeros(slots);
    int count = Regions.countFor(4L * slots, parallel);
    int shift = Integer.SIZE + bits - Integer.numberOfTrailingZeros(count);
    try (Regions regions =
        new Regions(
            keys.length(),
            count,
            shift,
            (from, rows, out) -> makeEntries(keys, from, rows, out),
            parallel,
            allocator)) {
      regions.forEach(
          parallel,
          region -> {
            int first = regions.start(region);
            for (int end = regions.start(region + 1); end > first; end -= Parallel.Chunk.ROWS) {
              parallel.checkCancelled();
              link(regions.entries(), Math.max(first, end - Parallel.Chunk.ROWS), end, next);
            }
          });
    }
  }

  private void makeEntries(Vector keys, int from, int count, long[] entries) {
    for (int i = 0; i < count; i++) {
      entries[i] =
          keys.isNull(from + i) ? 0 : ((long) slot(keys.getLong(from + i)) << 32) | (from + i + 1);
    }
  }

  /** Goes backwards, so that each chain ends up in the order of its rows. */
  private void link(Buffer entries, int from, int to, Buffer next) {
    for (int i = to - 1; i >= from; i--) {
      long entry = entries.getLong(i);
      int row = Regions.row(entry);
      if (row != END) {
        next.setInt(row, heads.getInt(entry >>> 32));
        heads.setInt(entry >>> 32, row);
      }
    }
  }
}
