package quern.execution.sort;

import java.util.ArrayList;
import java.util.List;
import quern.execution.ExecContext;
import quern.execution.memory.Claim;
import quern.execution.spill.BatchFile;
import quern.execution.vector.Batch;
import quern.execution.vector.Footprint;
import quern.rdd.CloseableIterator;

/** The runs of an external sort, on disk in the order of their arrival. */
final class SortedRuns implements AutoCloseable {
  private static final int MOST_MERGED = 128;

  /** A merge holds each run's batch, the rows that it takes from that, and their sorted copy. */
  private static final int COPIES = 4;

  private final List<SortKey> keys;
  private final ExecContext context;
  private final Claim claim;
  private BatchFile file;
  private List<List<BatchFile.Entry>> runs = new ArrayList<>();
  private long rows;
  private long bytes;
  private long largestBatchBytes;

  SortedRuns(List<SortKey> keys, ExecContext context) {
    this.keys = keys;
    this.context = context;
    this.claim = context.newClaim();
    this.file = new BatchFile(context);
  }

  /** Writes and closes {@code run}. */
  void add(CloseableIterator<Batch> run) {
    List<BatchFile.Entry> entries = new ArrayList<>();
    try (run) {
      while (run.hasNext()) {
        try (Batch batch = run.next();
            Batch trimmed = Footprint.trim(batch, context.allocator())) {
          entries.add(file.write(trimmed));
          rows += trimmed.rows();
          bytes += Footprint.flatBytes(trimmed);
          largestBatchBytes = Math.max(largestBatchBytes, Footprint.bytes(trimmed));
        }
      }
    }
    runs.add(entries);
  }

  /** All rows in order. Where too many runs remain for one merge, neighbours are merged first. */
  CloseableIterator<Batch> merge() {
    int width = Math.min(MOST_MERGED, runs.size());
    while (width > 2 && !claim.covers(COPIES * largestBatchBytes * width)) {
      width--;
    }
    while (runs.size() > width) {
      mergeNeighbours(width);
    }
    return merge(runs);
  }

  @Override
  public void close() {
    file.close();
    claim.close();
  }

  private void mergeNeighbours(int width) {
    List<List<BatchFile.Entry>> shorter = runs;
    BatchFile read = file;
    try (read) {
      file = new BatchFile(context);
      runs = new ArrayList<>();
      for (int from = 0; from < shorter.size(); from += width) {
        add(merge(shorter.subList(from, Math.min(shorter.size(), from + width))));
      }
    }
  }

  private CloseableIterator<Batch> merge(List<List<BatchFile.Entry>> some) {
    return new RunMerge(
        some.stream().map(run -> BatchFile.read(run, context.allocator())).toList(),
        keys,
        context.batchRows(rows, bytes),
        context);
  }
}
