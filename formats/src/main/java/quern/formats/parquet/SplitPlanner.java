package quern.formats.parquet;

import java.util.ArrayList;
import java.util.List;

/**
 * Groups segments into tasks. Each task takes a share of the rows that are left, so the first are
 * large, which spreads their overhead, and the last are small, so that the threads end together.
 */
final class SplitPlanner {
  private static final long FEWEST_TASK_ROWS = 16 << 10;
  private static final long MOST_TASK_ROWS = 4 << 20;
  private static final long FEWEST_CUT_ROWS = 128 << 10;

  /** Starting on a row group costs about as much as reading this many rows. */
  private static final long SEGMENT_OVERHEAD = 1_000;

  private SplitPlanner() {}

  static List<List<Segment>> plan(List<Segment> whole, int threads) {
    List<Segment> segments = cutLarge(whole, threads);
    long left = Segment.rows(segments) + SEGMENT_OVERHEAD * segments.size();
    List<List<Segment>> tasks = new ArrayList<>();
    for (int next = 0; next < segments.size(); ) {
      long share = Math.max(FEWEST_TASK_ROWS, Math.min(MOST_TASK_ROWS, left / (2L * threads - 1)));
      int first = next;
      long taken = cost(segments.get(next++));
      while (next < segments.size() && taken + cost(segments.get(next)) <= share) {
        taken += cost(segments.get(next++));
      }
      tasks.add(List.copyOf(segments.subList(first, next)));
      left -= taken;
    }
    return tasks;
  }

  private static long cost(Segment segment) {
    return segment.rows() + SEGMENT_OVERHEAD;
  }

  /**
   * Makes no more pieces than threads: each decodes the dictionaries, and may share a long page.
   */
  private static List<Segment> cutLarge(List<Segment> whole, int threads) {
    long pieceRows = Math.max(FEWEST_CUT_ROWS, Segment.rows(whole) / (4L * threads));
    List<Segment> segments = new ArrayList<>();
    for (Segment segment : whole) {
      long rows = segment.rows();
      long pieces = Math.max(1, Math.min(threads, rows / pieceRows));
      for (long piece = 0; piece < pieces; piece++) {
        segments.add(
            segment.range((int) (rows * piece / pieces), (int) (rows * (piece + 1) / pieces)));
      }
    }
    return segments;
  }
}
