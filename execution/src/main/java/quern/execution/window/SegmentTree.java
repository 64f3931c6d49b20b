package quern.execution.window;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import quern.execution.aggregate.Accumulator;
import quern.execution.memory.Allocator;
import quern.execution.vector.Gather;
import quern.execution.vector.Vector;

/**
 * Any aggregate over any frames, through its partial states. Node {@code j} of level {@code k} is
 * the state of the 2^k rows from {@code j << k}, and a frame merges at most two nodes a level, in
 * row order. All frames advance a level at a time, so each merge is one call on whole vectors.
 */
final class SegmentTree {
  private final CallInput input;
  private final Allocator allocator;
  private final List<Vector[]> levels = new ArrayList<>();

  /** For each row, its group: rows in a row with equal frames share one result. */
  private final int[] groups;

  /** For each group, one of its rows. */
  private final int[] leaders;

  private int groupCount;

  private SegmentTree(CallInput input, Frames frames) {
    this.input = input;
    this.allocator = input.context.allocator();
    this.groups = new int[input.rows];
    this.leaders = new int[input.rows];
    for (int row = 0; row < input.rows; row++) {
      if (!frames.sameAsPrevious(row)) {
        leaders[groupCount++] = row;
      }
      groups[row] = groupCount - 1;
    }
  }

  static Vector evaluate(CallInput input, Frames frames) {
    SegmentTree tree = new SegmentTree(input, frames);
    try (Accumulator accumulator = input.newAccumulator(tree.groupCount)) {
      if (frames.pieces.size() == 1 && tree.eachFrameIsItsGroup(frames.pieces.get(0))) {
        input.addAll(accumulator, tree.groups);
      } else {
        frames.pieces.forEach(piece -> tree.mergePiece(piece, accumulator));
      }
      try (Vector results = accumulator.result(0, tree.groupCount)) {
        return Gather.rows(results, tree.groups, input.rows, tree.allocator);
      }
    } finally {
      tree.levels.forEach(Vector::closeAll);
    }
  }

  /** True of whole partitions, which need no tree. */
  private boolean eachFrameIsItsGroup(Ranges frames) {
    for (int group = 0; group < groupCount; group++) {
      int row = leaders[group];
      int next = group + 1 < groupCount ? leaders[group + 1] : input.rows;
      if (frames.start[row] != row || frames.end[row] != next) {
        return false;
      }
    }
    return true;
  }

  /** A frame's left edge climbs the tree, and then its right edge comes down. */
  private void mergePiece(Ranges piece, Accumulator accumulator) {
    int longest = 0;
    for (int row = 0; row < input.rows; row++) {
      longest = Math.max(longest, piece.end[row] - piece.start[row]);
    }
    int height = heightFor(longest);
    Picks picks = new Picks(groupCount);
    for (int step = 0; step < 2 * height; step++) {
      boolean left = step < height;
      int level = left ? step : 2 * height - 1 - step;
      for (int group = 0; group < groupCount; group++) {
        int node = edgeNode(piece.start[leaders[group]], piece.end[leaders[group]], level, left);
        if (node >= 0) {
          picks.add(node, group);
        }
      }
      input.context.checkCancelled();
      picks.mergeInto(accumulator, level(level), allocator);
    }
  }

  /** The number of levels whose nodes fit in a range of {@code length} rows. */
  static int heightFor(int length) {
    return 32 - Integer.numberOfLeadingZeros(length);
  }

  /** The node of {@code level} at one edge of a range that no higher node covers, or -1. */
  static int edgeNode(int start, int end, int level, boolean left) {
    int first = -(-start >> level);
    int last = (end >> level) - 1;
    int node = left ? first : last;
    return first <= last && (node & 1) == (left ? 1 : 0) ? node : -1;
  }

  private Vector[] level(int level) {
    if (level < levels.size()) {
      return levels.get(level);
    }
    int nodes = ((input.rows - 1) >> level) + 1;
    try (Accumulator accumulator = input.newAccumulator(nodes)) {
      if (level == 0) {
        input.addAll(accumulator, Gather.sequence(0, nodes));
      } else {
        int[] parents = new int[((input.rows - 1) >> (level - 1)) + 1];
        Arrays.setAll(parents, child -> child >> 1);
        accumulator.merge(parents, level(level - 1), parents.length);
      }
      levels.add(accumulator.state(0, nodes));
    }
    return levels.get(level);
  }
}
