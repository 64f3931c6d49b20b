package quern.execution.window;

import java.util.List;
import quern.execution.memory.Allocator;
import quern.execution.sort.SortKey;
import quern.execution.vector.Gather;
import quern.execution.vector.Vector;

/** The functions that tell where a row stands in its partition. */
final class Ranking {
  private Ranking() {}

  /** {@code denseRankBefore} is that of the row before the first, if that is in its partition. */
  static Vector evaluate(
      CallInput input, Positions slab, List<SortKey> order, int denseRankBefore) {
    Ranges partitions = slab.partitions();
    Allocator allocator = input.context.allocator();
    String function = input.call.function();
    if (function.equals("percent_rank") || function.equals("cume_dist")) {
      double[] shares = shares(partitions, slab.peers(order), function.equals("cume_dist"));
      return Results.doubles(shares, null, allocator);
    }
    int[] numbers =
        switch (function) {
          case "row_number" -> ranks(partitions, Gather.sequence(slab.first(), slab.rows()));
          case "rank" -> ranks(partitions, slab.peers(order).start);
          case "dense_rank" ->
              denseRanks(partitions, slab.peers(order), slab.first(), denseRankBefore);
          default -> tiles(input, partitions, slab.first());
        };
    return Results.integers(input.call.type(), numbers, allocator);
  }

  private static int[] ranks(Ranges partitions, int[] places) {
    int[] ranks = new int[places.length];
    for (int row = 0; row < ranks.length; row++) {
      ranks[row] = places[row] - partitions.start[row] + 1;
    }
    return ranks;
  }

  private static int[] denseRanks(Ranges partitions, Ranges peers, int first, int before) {
    int[] ranks = new int[peers.start.length];
    int rank = before;
    for (int row = 0; row < ranks.length; row++) {
      int place = first + row;
      rank = (partitions.start[row] == place ? 0 : rank) + (peers.start[row] == place ? 1 : 0);
      ranks[row] = rank;
    }
    return ranks;
  }

  private static double[] shares(Ranges partitions, Ranges peers, boolean cumulative) {
    double[] shares = new double[peers.start.length];
    for (int row = 0; row < shares.length; row++) {
      int first = partitions.start[row];
      double size = partitions.end[row] - first;
      shares[row] =
          cumulative
              ? (peers.end[row] - first) / size
              : (peers.start[row] - first) / Math.max(1, size - 1);
    }
    return shares;
  }

  /** The first tiles take one row more where the rows do not divide evenly. */
  private static int[] tiles(CallInput input, Ranges partitions, int first) {
    int[] tiles = new int[input.rows];
    for (int row = 0; row < tiles.length; row++) {
      long count = input.arguments.length == 0 ? 1 : input.arguments[0].getLong(row);
      int size = partitions.end[row] - partitions.start[row];
      int index = first + row - partitions.start[row];
      long small = size / count;
      long inLarge = (size % count) * (small + 1);
      long tile = index < inLarge ? index / (small + 1) : size % count + (index - inLarge) / small;
      tiles[row] = (int) tile + 1;
    }
    return tiles;
  }
}
