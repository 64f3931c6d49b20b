package quern.execution.sort;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.execution.ExecContext;
import quern.execution.Operator;
import quern.execution.vector.Batch;
import quern.execution.vector.Gather;
import quern.rdd.CloseableIterator;

/**
 * Merges sorted runs, of which the earlier wins a tie. It has one batch of each at hand. No row yet
 * to be read precedes the least of their last rows, so each round takes all rows up to that one and
 * radix sorts them, which is quicker than comparing them one by one.
 */
final class RunMerge extends Operator {
  private final List<Cursor> cursors = new ArrayList<>();
  private final List<SortKey> keys;
  private final int batchRows;
  private CloseableIterator<Batch> round = CloseableIterator.empty();

  private static final class Cursor {
    final Iterator<Batch> run;
    Batch batch = new Batch(0);
    int row;

    Cursor(Iterator<Batch> run) {
      this.run = run;
    }

    /** Reads on if the batch is used up, and says whether the run has ended. */
    boolean isSpent() {
      if (row == batch.rows()) {
        Batch next = run.hasNext() ? run.next() : new Batch(0);
        batch.close();
        batch = next;
        row = 0;
      }
      return batch.rows() == 0;
    }
  }

  RunMerge(
      List<CloseableIterator<Batch>> runs, List<SortKey> keys, int batchRows, ExecContext context) {
    super(context);
    runs.forEach(run -> cursors.add(new Cursor(run)));
    this.keys = keys;
    this.batchRows = batchRows;
  }

  @Override
  protected @Nullable Batch produce() {
    if (!round.hasNext()) {
      cursors.removeIf(Cursor::isSpent);
      if (cursors.isEmpty()) {
        return null;
      }
      round = new SortedRows(takeRound(), keys, context).batches(batchRows, context);
    }
    return round.next();
  }

  @Override
  protected void release() {
    round.close();
    cursors.forEach(cursor -> cursor.batch.close());
  }

  private List<Batch> takeRound() {
    int least = 0;
    for (int i = 1; i < cursors.size(); i++) {
      Batch batch = cursors.get(i).batch;
      least = compareWithLast(batch, batch.rows() - 1, cursors.get(least).batch) < 0 ? i : least;
    }
    Batch bound = cursors.get(least).batch;
    List<Batch> pieces = new ArrayList<>();
    for (int i = 0; i < cursors.size(); i++) {
      Cursor cursor = cursors.get(i);
      int end = end(cursor, bound, i <= least);
      if (end > cursor.row) {
        pieces.add(Gather.range(cursor.batch, cursor.row, end - cursor.row, context.allocator()));
        cursor.row = end;
      }
    }
    return pieces;
  }

  /** The first row of a cursor's batch that must wait for the last row of {@code bound}. */
  private int end(Cursor cursor, Batch bound, boolean winsTies) {
    int passed = winsTies ? 1 : 0;
    return Bisection.first(
        cursor.row,
        cursor.batch.rows(),
        row -> compareWithLast(cursor.batch, row, bound) >= passed);
  }

  private int compareWithLast(Batch batch, int row, Batch other) {
    return SortKey.compare(keys, batch, row, other, other.rows() - 1);
  }
}
