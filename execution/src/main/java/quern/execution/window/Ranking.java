package quern.execution.window;

import java.util.List;
import quern.execution.memory.Allocator;
import quern.execution.sort.SortKey;
import quern.execution.vector.Gather;
import quern.execution.vector.Vector;

/** The functions that tell where a row stands in its partition. */
final class Ranking {
  private Ranking() {}

  static Vector evaluate(CallInput input, Slab slab, List<SortKey> order) {
    Ranges partitions = slab.partitions;
    Allocator allocator = input.context.allocator();
    String function = input.call.function();
    if (function.equals("percent_rank") || function.equals("cume_dist")) {
      double[] shares = shares(partitions, slab.peers(order), function.equals("cume_dist"));
      return Results.doubles(shares, null, allocator);
    }
    int[] numbers =
        switch (function) {
          case "row_number" -> ranks(partitions, Gather.sequence(0, slab.rows));
          case "rank" -> ranks(partitions, slab.peers(order).start);
          case "dense_rank" -> denseRanks(partitions, slab.peers(order));
          default -> tiles(input, partitions);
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

  private static int[] denseRanks(Ranges partitions, Ranges peers) {
    int[] ranks = new int[peers.start.length];
    int rank = 0;
    for (int row = 0; row < ranks.length; row++) {
      rank = (partitions.start[row] == row ? 0 : rank) + (peers.start[row] == row ? 1 : 0);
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
  private static int[] tiles(CallInput input, Ranges partitions) {
    int[] tiles = new int[input.rows];
    for (int row = 0; row < tiles.length; row++) {
      long count = input.arguments.length == 0 ? 1 : input.arguments[0].getLong(row);
      int size = partitions.end[row] - partitions.start[row];
      int index = row - partitions.start[row];
      long small = size / count;
      long inLarge = (size % count) * (small + 1);
      long tile = index < inLarge ? index / (small + 1) : size % count + (index - inLarge) / small;
      tiles[row] = (int) tile + 1;
    }
    return tiles;
  }
}
