package quern.execution.join;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import quern.execution.ExecContext;
import quern.execution.eval.Selector;
import quern.execution.expr.Expr;
import quern.execution.memory.Buffer;
import quern.execution.vector.Batch;
import quern.execution.vector.Gather;
import quern.execution.vector.Vector;

/**
 * Finds the pairs of probe and build rows that have equal keys and pass a residual condition, a
 * bounded number at a time however long the chains are.
 */
final class Matcher implements AutoCloseable {
  private static final int PAIRS_A_ROW_UNSKIPPED = 8;

  private final Join join;
  private final IndexedRows build;
  private final @Nullable Buffer links;
  private final ExecContext context;
  private final @Nullable Selector residual;
  private final int[] residualColumns;

  /** The probe rows whose chains are not done, and how far each has come. */
  private int[] waitingRows = {};

  private int[] waitingLinks = {};
  private int waiting;
  private int cursor;
  private int deferred;

  private int[] probeRows = {};
  private int[] buildRows = {};
  private int[] passed = {};
  private long[] scratch = {};

  /** The links, changed to pass over rows that have a match. */
  private @Nullable Buffer shortcuts;

  private long pairsTried;

  Matcher(Join join, IndexedRows build, @Nullable Expr condition, ExecContext context) {
    this.join = join;
    this.build = build;
    this.links = build.index().links();
    this.context = context;
    int[] columns = condition == null ? new int[0] : condition.columns().stream().toArray();
    this.residualColumns = columns;
    this.residual =
        condition == null
            ? null
            : Selector.compile(condition.remap(c -> Arrays.binarySearch(columns, c)), context);
  }

  /** Starts on a batch, which the calls that follow must be given too. */
  void start(Batch probe) {
    int capacity = Math.max(probe.rows(), links == null ? 0 : context.batchRows());
    if (probeRows.length < capacity) {
      waitingRows = new int[capacity];
      waitingLinks = new int[capacity];
      probeRows = new int[capacity];
      buildRows = new int[capacity];
      passed = new int[residual == null ? 0 : capacity];
      scratch = new long[build.index() instanceof HashIndex ? capacity : 0];
    }
    waiting =
        build
            .index()
            .lookUp(build.probeKeys(probe), probe.rows(), waitingRows, waitingLinks, scratch);
    cursor = 0;
    deferred = 0;
  }

  boolean hasPairs() {
    return waiting > 0;
  }

  /** Finds some more pairs, perhaps none, and returns their number. */
  int nextPairs(Batch probe) {
    return keepPassing(probe, links == null ? takeAll() : walk(links, probeRows.length));
  }

  /** Whether the last pairs have each probe row once, in order, provided that there are as many. */
  boolean keepsOrder() {
    return links == null;
  }

  int[] probeRows() {
    return probeRows;
  }

  int[] buildRows() {
    return buildRows;
  }

  /**
   * Sets the flag of each probe row that has a match. One whose flag is set is tried no further.
   */
  void flagProbeRows(Batch probe, boolean[] matched) {
    start(probe);
    if (residual == null) {
      flag(waitingRows, waiting, matched);
      return;
    }
    while (dropFlagged(matched)) {
      context.checkCancelled();
      int pairs = links == null ? takeAll() : walk(links, probeRows.length / waiting);
      flag(probeRows, keepPassing(probe, pairs), matched);
    }
  }

  /** Sets the bit of each build row that has a match. */
  void flagBuildRows(Batch probe, Buffer matched) {
    start(probe);
    if (residual == null) {
      flagChains(matched);
      return;
    }
    while (hasPairs()) {
      context.checkCancelled();
      int pairs = links == null ? takeAll() : walkUnflagged(links, matched);
      flagBuildRows(keepPassing(probe, pairs), matched);
    }
  }

  /** Sets the bits of the build rows in the last pairs. */
  void flagBuildRows(int pairs, Buffer matched) {
    for (int i = 0; i < pairs; i++) {
      matched.setBit(buildRows[i]);
    }
  }

  static void flag(int[] rows, int count, boolean[] flags) {
    for (int i = 0; i < count; i++) {
      flags[rows[i]] = true;
    }
  }

  @Override
  public void close() {
    if (residual != null) {
      residual.close();
    }
    if (shortcuts != null) {
      shortcuts.close();
    }
  }

  /** A chain is flagged whole or not at all, so each is walked once. */
  private void flagChains(Buffer matched) {
    for (int i = 0; i < waiting; i++) {
      int row = waitingLinks[i];
      while (row != JoinIndex.END && !matched.getBit(row)) {
        matched.setBit(row);
        row = links == null ? JoinIndex.END : links.getInt(row);
      }
    }
  }

  private int takeAll() {
    int pairs = waiting;
    System.arraycopy(waitingRows, 0, probeRows, 0, pairs);
    System.arraycopy(waitingLinks, 0, buildRows, 0, pairs);
    waiting = 0;
    return pairs;
  }

  /** Takes up to {@code most} rows from each chain in turn; the rest wait for the next round. */
  private int walk(Buffer next, int most) {
    int pairs = 0;
    while (cursor < waiting && pairs < probeRows.length) {
      int row = waitingRows[cursor];
      int link = waitingLinks[cursor++];
      int end = Math.min(probeRows.length, pairs + most);
      do {
        probeRows[pairs] = row;
        buildRows[pairs++] = link;
        link = next.getInt(link);
      } while (link != JoinIndex.END && pairs < end);
      if (link != JoinIndex.END) {
        waitingRows[deferred] = row;
        waitingLinks[deferred++] = link;
      }
    }
    if (cursor == waiting) {
      waiting = deferred;
      cursor = 0;
      deferred = 0;
    }
    return pairs;
  }

  /**
   * As {@link #walk}, without the rows that have a match. That takes a copy of the links, which is
   * made once chains have proved long enough to repay it.
   */
  private int walkUnflagged(Buffer next, Buffer matched) {
    long buildRowCount = build.rows().rows();
    if (shortcuts == null && pairsTried < PAIRS_A_ROW_UNSKIPPED * buildRowCount) {
      int pairs = walk(next, probeRows.length);
      pairsTried += pairs;
      return pairs;
    }
    if (shortcuts == null) {
      shortcuts = context.allocator().allocate(Integer.BYTES * buildRowCount);
      shortcuts.copyFrom(0, next, 0, Integer.BYTES * buildRowCount);
      System.arraycopy(waitingRows, cursor, waitingRows, deferred, waiting - cursor);
      System.arraycopy(waitingLinks, cursor, waitingLinks, deferred, waiting - cursor);
      waiting += deferred - cursor;
    }
    int pairs = 0;
    while (waiting > 0 && pairs < probeRows.length) {
      int last = waiting - 1;
      int link = firstUnflagged(waitingLinks[last], shortcuts, matched);
      while (link != JoinIndex.END && pairs < probeRows.length) {
        probeRows[pairs] = waitingRows[last];
        buildRows[pairs++] = link;
        link = firstUnflagged(shortcuts.getInt(link), shortcuts, matched);
      }
      waitingLinks[last] = link;
      waiting -= link == JoinIndex.END ? 1 : 0;
    }
    return pairs;
  }

  /**
   * The first row from {@code start} on that has no match. It links {@code start} straight there.
   */
  private static int firstUnflagged(int start, Buffer shortcuts, Buffer matched) {
    int row = start;
    while (row != JoinIndex.END && matched.getBit(row)) {
      row = shortcuts.getInt(row);
    }
    if (row != start) {
      shortcuts.setInt(start, row);
    }
    return row;
  }

  /** Only between rounds. Tells whether any row still waits. */
  private boolean dropFlagged(boolean[] matched) {
    int kept = 0;
    for (int i = 0; i < waiting; i++) {
      int row = waitingRows[i];
      waitingRows[kept] = row;
      waitingLinks[kept] = waitingLinks[i];
      kept += matched[row] ? 0 : 1;
    }
    waiting = kept;
    return kept > 0;
  }

  private int keepPassing(Batch probe, int pairs) {
    if (residual == null || pairs == 0) {
      return pairs;
    }
    Vector[] columns = new Vector[residualColumns.length];
    for (int i = 0; i < columns.length; i++) {
      boolean built = join.sideOf(residualColumns[i]) == join.build();
      Vector source = (built ? build.rows() : probe).column(join.positionOf(residualColumns[i]));
      columns[i] = Gather.rows(source, built ? buildRows : probeRows, pairs, context.allocator());
    }
    int count;
    try (Batch candidates = new Batch(pairs, columns)) {
      count = residual.select(candidates, null, pairs, passed);
    }
    for (int i = 0; i < count; i++) {
      probeRows[i] = probeRows[passed[i]];
      buildRows[i] = buildRows[passed[i]];
    }
    return count;
  }
}
