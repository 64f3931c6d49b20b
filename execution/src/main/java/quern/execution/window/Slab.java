package quern.execution.window;

import static java.util.Objects.requireNonNull;

import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import quern.execution.sort.SortKey;
import quern.execution.sort.SortWords;
import quern.execution.vector.Batch;
import quern.execution.vector.Ordering;
import quern.execution.vector.Vector;

/** Some whole partitions, sorted, and where each row's partition and peers lie among them. */
final class Slab implements Positions {
  final Batch batch;
  final int rows;
  final Ranges partitions;
  private final boolean[] partitionFirsts;
  private final Map<List<SortKey>, Ranges> peersByOrder = new HashMap<>();

  /** Borrows {@code batch}. */
  Slab(Batch batch, List<SortKey> partitionKeys) {
    this.batch = batch;
    this.rows = batch.rows();
    this.partitionFirsts = markChanges(new boolean[rows], partitionKeys);
    this.partitions = Ranges.ofRuns(partitionFirsts);
    peersByOrder.put(List.of(), partitions);
  }

  @Override
  public int rows() {
    return rows;
  }

  @Override
  public int first() {
    return 0;
  }

  @Override
  public Ranges partitions() {
    return partitions;
  }

  @Override
  public int[] search(SortKey key, WindowFrame.Bound bound, boolean isEnd, ZoneId zone) {
    return new RangeSearch(this, key, isEnd, zone)
        .places(requireNonNull(bound.offset()), bound.kind() == WindowFrame.Kind.PRECEDING);
  }

  @Override
  public Ranges peers(List<SortKey> order) {
    return peersByOrder.computeIfAbsent(
        order, keys -> Ranges.ofRuns(markChanges(partitionFirsts.clone(), keys)));
  }

  private boolean[] markChanges(boolean[] firsts, List<SortKey> keys) {
    for (SortKey key : keys) {
      Vector vector = batch.column(key.column());
      if (SortWords.isExact(vector.layout()) && !vector.mayHaveNulls()) {
        long[] words = SortWords.of(vector);
        for (int row = 1; row < rows; row++) {
          firsts[row] |= words[row] != words[row - 1];
        }
      } else {
        for (int row = 1; row < rows; row++) {
          firsts[row] = firsts[row] || Ordering.compare(vector, row - 1, vector, row) != 0;
        }
      }
    }
    return firsts;
  }
}
