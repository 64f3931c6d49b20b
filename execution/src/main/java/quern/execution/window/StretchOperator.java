package quern.execution.window;

import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import quern.execution.ExecContext;
import quern.execution.Operator;
import quern.execution.sort.SortKey;
import quern.execution.sort.SortedRows;
import quern.execution.vector.Batch;
import quern.execution.vector.Gather;
import quern.execution.vector.Vector;
import quern.rdd.CloseableIterator;

/** Gives the rows of some {@link Stretch}es of its sorted input, with the results of a window. */
public final class StretchOperator extends Operator {
  private final CloseableIterator<Batch> input;
  private final Pass pass;
  private final Queue<Stretch> stretches;
  private final int firstRead;
  private final int endOfRead;
  private @Nullable Batch read;
  private CloseableIterator<Batch> output = CloseableIterator.empty();

  public StretchOperator(
      CloseableIterator<Batch> input,
      WindowSpec spec,
      List<Stretch> stretches,
      ExecContext context) {
    super(context);
    this.input = input;
    this.pass = Pass.plan(List.of(spec)).get(0);
    this.stretches = new ArrayDeque<>(stretches);
    this.firstRead = stretches.stream().mapToInt(Stretch::firstRead).min().orElse(0);
    this.endOfRead = stretches.stream().mapToInt(Stretch::endOfRead).max().orElse(0);
  }

  @Override
  protected @Nullable Batch produce() {
    if (!output.hasNext() && !stretches.isEmpty()) {
      if (read == null) {
        read = readRows();
      }
      output = new Slices(evaluate(read, stretches.remove().skipping(firstRead)), context);
    }
    return nextOf(output);
  }

  @Override
  protected void release() {
    output.close();
    input.close();
    if (read != null) {
      read.close();
    }
  }

  private Batch readRows() {
    List<Batch> batches = new ArrayList<>();
    for (int place = 0; place < endOfRead; ) {
      try (Batch batch = input.next()) {
        int from = Math.max(0, firstRead - place);
        int to = Math.min(batch.rows(), endOfRead - place);
        if (from < to) {
          batches.add(Gather.range(batch, from, to - from, context.allocator()));
        }
        place += batch.rows();
      }
    }
    return SortedRows.concatenate(batches, context);
  }

  private Batch evaluate(Batch rows, Stretch stretch) {
    try (Batch own = range(rows, stretch.from(), stretch.to())) {
      if (stretch.surroundings().isEmpty()) {
        return own.append(WindowEvaluator.evaluate(pass, own, pass.partitionKeys(), context));
      }
      Map<List<Integer>, Slab> slabs = new HashMap<>();
      slabs.put(List.of(0, 0), new Slab(own.retain(), List.of()));
      Vector[] results = new Vector[pass.items().size()];
      for (Pass.Item item : pass.items()) {
        Stretch.Surroundings around = stretch.surroundings().get(item.index());
        int from = stretch.from() - around.rowsBefore();
        int to = stretch.to() + around.rowsAfter();
        Slab slab =
            slabs.computeIfAbsent(
                List.of(around.rowsBefore(), around.rowsAfter()),
                unused -> new Slab(range(rows, from, to), List.of()));
        results[item.index()] =
            WindowEvaluator.isRanking(item.call())
                ? rank(item, slab, stretch)
                : aggregate(item, slab, around);
      }
      slabs.values().forEach(slab -> slab.batch.close());
      return own.append(results);
    }
  }

  private Vector rank(Pass.Item item, Slab slab, Stretch stretch) {
    try (CallInput call = new CallInput(item.call(), slab.batch, context)) {
      return Ranking.evaluate(
          call, new InPartition(slab, stretch), item.order(), stretch.denseRankBefore());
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

  /** The positions of a stretch's rows in their whole partition, for ranking. */
  private record InPartition(Slab slab, Stretch stretch) implements Positions {
    @Override
    public int rows() {
      return slab.rows;
    }

    @Override
    public int first() {
      return stretch.rowsBefore();
    }

    @Override
    public Ranges partitions() {
      int[] ends = new int[slab.rows];
      Arrays.fill(ends, stretch.partitionRows());
      return new Ranges(new int[slab.rows], ends);
    }

    @Override
    public Ranges peers(List<SortKey> order) {
      return new Ranges(moved(slab.peers(order).start), moved(slab.peers(order).end));
    }

    @Override
    public int[] search(SortKey key, WindowFrame.Bound bound, boolean isEnd, ZoneId zone) {
      return moved(slab.search(key, bound, isEnd, zone));
    }

    private int[] moved(int[] places) {
      int first = first();
      int[] moved = new int[places.length];
      for (int row = 0; row < moved.length; row++) {
        moved[row] = places[row] + first;
      }
      return moved;
    }
  }
}
