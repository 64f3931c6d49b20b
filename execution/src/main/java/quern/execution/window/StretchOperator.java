package quern.execution.window;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import quern.execution.ExecContext;
import quern.execution.Operator;
import quern.execution.sort.SortedRows;
import quern.execution.vector.Batch;
import quern.execution.vector.Gather;
import quern.execution.vector.Vector;
import quern.rdd.CloseableIterator;

/**
 * Gives the rows of some {@link Stretch}es of its sorted input, with the results of a window. It
 * copies only the columns that the window reads.
 */
public final class StretchOperator extends Operator {
  private final CloseableIterator<Batch> input;
  private final int[] readColumns;

  /** The window over {@link #readColumns}. */
  private final Pass pass;

  private final Queue<Stretch> stretches;
  private final int firstRead;
  private final int endOfRead;

  /** The rows of the stretches, in batches that cross from none to the next. */
  private final Queue<Batch> waiting = new ArrayDeque<>();

  private @Nullable Batch read;

  /** Those of the stretch at hand, of which {@link #emitted} have gone out. */
  private Batch results = new Batch(0);

  private int emitted;

  public StretchOperator(
      CloseableIterator<Batch> input,
      WindowSpec spec,
      List<Stretch> stretches,
      ExecContext context) {
    super(context);
    boolean parts = stretches.stream().noneMatch(stretch -> stretch.surroundings().isEmpty());
    List<Integer> columns = new ArrayList<>();
    WindowSpec narrow =
        (parts ? new WindowSpec(List.of(), spec.order(), spec.calls()) : spec)
            .remap(column -> place(column, columns));
    this.input = input;
    this.readColumns = columns.stream().mapToInt(Integer::intValue).toArray();
    this.pass = Pass.plan(List.of(narrow)).get(0);
    this.stretches = new ArrayDeque<>(stretches);
    this.firstRead = stretches.get(0).firstRead();
    this.endOfRead = stretches.get(stretches.size() - 1).endOfRead();
  }

  @Override
  protected @Nullable Batch produce() {
    if (read == null) {
      read = readRows();
    }
    if (waiting.isEmpty()) {
      return null;
    }
    if (emitted == results.rows()) {
      Batch next = evaluate(read, stretches.remove().skipping(firstRead));
      results.close();
      results = next;
      emitted = 0;
    }
    try (Batch rows = waiting.remove()) {
      emitted += rows.rows();
      return rows.append(range(results, emitted - rows.rows(), emitted).columns());
    }
  }

  @Override
  protected void release() {
    input.close();
    waiting.forEach(Batch::close);
    results.close();
    if (read != null) {
      read.close();
    }
  }

  private static int place(int column, List<Integer> columns) {
    if (!columns.contains(column)) {
      columns.add(column);
    }
    return columns.indexOf(column);
  }

  private Batch readRows() {
    List<Batch> narrow = new ArrayList<>();
    for (int place = 0; place < endOfRead; ) {
      try (Batch batch = input.next();
          Batch columns = batch.select(readColumns)) {
        addOverlap(columns, firstRead - place, endOfRead - place, narrow);
        for (Stretch stretch : stretches) {
          addOverlap(batch, stretch.from() - place, stretch.to() - place, waiting);
        }
        place += batch.rows();
      }
    }
    return SortedRows.concatenate(narrow, context);
  }

  private void addOverlap(Batch batch, int from, int to, Collection<Batch> out) {
    if (from < batch.rows() && to > 0) {
      out.add(range(batch, Math.max(0, from), Math.min(batch.rows(), to)));
    }
  }

  private Batch evaluate(Batch rows, Stretch stretch) {
    int count = stretch.to() - stretch.from();
    if (stretch.surroundings().isEmpty()) {
      try (Batch own = range(rows, stretch.from(), stretch.to())) {
        return new Batch(count, WindowEvaluator.evaluate(pass, own, pass.partitionKeys(), context));
      }
    }
    Map<List<Integer>, Slab> slabs = new HashMap<>();
    Vector[] values = new Vector[pass.items().size()];
    for (Pass.Item item : pass.items()) {
      Stretch.Surroundings around = stretch.surroundings().get(item.index());
      int from = stretch.from() - around.rowsBefore();
      int to = stretch.to() + around.rowsAfter();
      Slab slab =
          slabs.computeIfAbsent(
              List.of(from, to), unused -> new Slab(range(rows, from, to), List.of()));
      values[item.index()] =
          item.call().isRanking()
              ? rank(item, slab, stretch.standing())
              : aggregate(item, slab, around);
    }
    slabs.values().forEach(slab -> slab.batch.close());
    return new Batch(count, values);
  }

  private Vector rank(Pass.Item item, Slab slab, Ranking.Standing standing) {
    try (CallInput call = new CallInput(item.call(), slab.batch, context)) {
      return Ranking.evaluate(call, slab, item.order(), standing);
    }
  }

  private Vector aggregate(Pass.Item item, Slab slab, Stretch.Surroundings around) {
    int from = around.rowsBefore();
    int to = slab.rows - around.rowsAfter();
    Beyond beyond = new Beyond(from, to, around.before().plus(around.after()));
    try (Vector all = WindowEvaluator.evaluate(item, slab, beyond, context);
        Vector own = Gather.range(all, from, to - from, context.allocator())) {
      return around.before().choice() == null && around.after().choice() == null
          ? own.retain()
          : Choices.widen(item.call(), own, around.before(), around.after(), context.allocator());
    }
  }

  private Batch range(Batch rows, int from, int to) {
    return Gather.range(rows, from, to - from, context.allocator());
  }
}
