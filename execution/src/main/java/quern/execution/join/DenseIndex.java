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
  private static final int CHUNK = 1 << 16;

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
    int parts = parallel.threads();
    if (links == null) {
      parallel.run(
          parts,
          part ->
              place(
                  keys,
                  share(keys.length(), part, parts),
                  share(keys.length(), part + 1, parts),
                  parallel));
    } else {
      heads.fill(0, 4L * slots, (byte) END);
      chain(keys, links, parallel);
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
  private void place(Vector keys, int from, int to, Parallel parallel) {
    for (int first = from; first < to; first += CHUNK) {
      parallel.checkCancelled();
      for (int row = first, end = Math.min(to, first + CHUNK); row < end; row++) {
        heads.setInt(slot(keys.getLong(row)), row);
      }
    }
  }

  private void chain(Vector keys, Buffer next, Parallel parallel) {
    for (int row = keys.length() - 1; row >= 0; row--) {
      if (row % CHUNK == 0) {
        parallel.checkCancelled();
      }
      if (!keys.isNull(row)) {
        int slot = slot(keys.getLong(row));
        next.setInt(row, heads.getInt(slot));
        heads.setInt(slot, row);
      }
    }
  }

  private static int share(int rows, int part, int parts) {
    return (int) ((long) rows * part / parts);
  }
}
