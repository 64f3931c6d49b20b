package quern.execution.join;

import java.util.List;
import quern.execution.memory.Allocator;
import quern.execution.vector.Batch;
import quern.execution.vector.Vector;

/** Build rows in one batch, with an index on some keys. It is immutable, and threads share it. */
final class IndexedRows implements AutoCloseable {
  private final Batch rows;
  private final JoinIndex index;
  private final int[] probeColumns;

  /** Takes over {@code rows}. */
  IndexedRows(Batch rows, List<JoinKey> keys, Side build, Parallel parallel, Allocator allocator) {
    this.rows = rows;
    this.probeColumns = keys.stream().mapToInt(key -> key.column(build.other())).toArray();
    Vector[] columns = rows.columns(keys.stream().mapToInt(key -> key.column(build)).toArray());
    boolean[] nullsMatch = new boolean[keys.size()];
    for (int i = 0; i < nullsMatch.length; i++) {
      nullsMatch[i] = keys.get(i).nulls() == JoinKey.Nulls.MATCH_NULL && columns[i].mayHaveNulls();
    }
    this.index =
        keys.isEmpty()
            ? new CrossIndex(rows.rows(), allocator)
            : index(columns, nullsMatch, parallel, allocator);
  }

  Batch rows() {
    return rows;
  }

  JoinIndex index() {
    return index;
  }

  Vector[] probeKeys(Batch probe) {
    return probe.columns(probeColumns);
  }

  @Override
  public void close() {
    index.close();
    rows.close();
  }

  private static JoinIndex index(
      Vector[] keys, boolean[] nullsMatch, Parallel parallel, Allocator allocator) {
    KeyBitmap bitmap =
        keys.length == 1 && !nullsMatch[0]
            ? KeyBitmap.of(keys[0], KeyRange.of(keys[0], parallel), parallel)
            : null;
    return bitmap != null
        ? new DenseIndex(keys[0], bitmap, parallel, allocator)
        : new HashIndex(keys, nullsMatch, parallel, allocator);
  }
}
