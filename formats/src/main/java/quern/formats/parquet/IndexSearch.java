package quern.formats.parquet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import quern.execution.source.ScanRequest;
import quern.formats.parquet.decode.PageSource;
import quern.formats.parquet.metadata.BloomFilter;
import quern.formats.parquet.metadata.Column;
import quern.formats.parquet.metadata.ColumnChunk;
import quern.formats.parquet.metadata.PageStatistics;

/** Narrows a segment to the rows that its Bloom filters and page indexes do not rule out. */
final class IndexSearch implements Evidence {
  /** A dictionary this small is read as quickly as a Bloom filter, and is never wrong. */
  private static final int SMALL_DICTIONARY = 256;

  /** Each test of a Bloom filter is a read, so a long IN list is left to the scan. */
  private static final int MOST_PROBES = 64;

  private final Segment segment;
  private final PageSource source;
  private final Map<Column, PageStatistics> pageIndexes = new HashMap<>();
  private final Map<Column, Predicate<byte[]>> bloomFilters = new HashMap<>();
  private final Map<List<Object>, Boolean> probed = new HashMap<>();

  /** The row being judged, and the end of the first of the pages that were consulted on it. */
  private int row;

  private int end;

  private IndexSearch(Segment segment, PageSource source) {
    this.segment = segment;
    this.source = source;
  }

  /** The stretches of the segment that may have rows for the request, in order. */
  static List<Segment> search(Segment segment, ScanRequest request, PageSource source) {
    return new IndexSearch(segment, source).search(request);
  }

  @Override
  public Summary summary(Column leaf) {
    ColumnChunk chunk = segment.group().chunk(leaf);
    if (chunk.indexes().pageStatistics() == 0 || chunk.indexes().pageLocations() == 0) {
      return segment.summary(leaf);
    }
    PageStatistics index =
        pageIndexes.computeIfAbsent(
            leaf, unused -> source.readStatistics(chunk, segment.group().rows()));
    int page = index.locations().pageOf(row);
    end = Math.min(end, index.locations().firstRow(page + 1));
    return Summary.of(leaf, index.pages().get(page), index.locations().rows(page));
  }

  @Override
  public boolean mayHold(Column leaf, Object value) {
    ColumnChunk chunk = segment.group().chunk(leaf);
    long distinct = chunk.statistics().distinct();
    if (chunk.indexes().bloomFilter() == 0 || (distinct > 0 && distinct <= SMALL_DICTIONARY)) {
      return true;
    }
    List<Object> key = List.of(leaf, value);
    if (probed.size() < MOST_PROBES && !probed.containsKey(key)) {
      byte[] stored = BloomFilter.stored(leaf, value);
      probed.put(
          key,
          stored == null
              || bloomFilters
                  .computeIfAbsent(leaf, unused -> source.readBloomFilter(chunk))
                  .test(stored));
    }
    return probed.getOrDefault(key, true);
  }

  private List<Segment> search(ScanRequest request) {
    SegmentJudge judge = new SegmentJudge(segment.columns(), this);
    List<Segment> kept = new ArrayList<>();
    for (row = segment.first(); row < segment.end(); row = end) {
      end = segment.end();
      if (judge.mayHaveRowsFor(request)) {
        boolean adjacent = !kept.isEmpty() && kept.get(kept.size() - 1).end() == row;
        kept.add(segment.range(adjacent ? kept.remove(kept.size() - 1).first() : row, end));
      }
    }
    return kept;
  }
}
