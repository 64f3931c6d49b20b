package quern.formats.parquet;

import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.execution.ExecContext;
import quern.execution.Operator;
import quern.execution.source.ScanRequest;
import quern.execution.type.StructType;
import quern.execution.vector.Batch;
import quern.formats.parquet.decode.FieldReader;
import quern.formats.parquet.decode.Rows;
import quern.formats.parquet.metadata.DamageException;

/**
 * Reads the segments of one task. It runs the filters over strips of rows until enough have passed
 * to make a batch, and only then decodes those rows of the wanted columns. A batch never spans two
 * pages of a column, so a column that a filter has read can be read again from its loaded page.
 */
final class ParquetScan extends Operator {
  private final Iterator<Segment> segments;
  private final SegmentReader reader;
  private final ScanRequest request;
  private final FieldReader[] outputs;
  private final FilterChain filters;

  /** The stretch of a segment that is being read, and the others that its indexes left. */
  private @Nullable Segment segment;

  private Iterator<Segment> stretches = Collections.emptyIterator();

  /** The first row of the segment that the filters have not seen. */
  private int nextRow;

  /** The rows that have passed and are not yet in a batch, as offsets from {@link #base}. */
  private final int[] passed;

  private int base;
  private int passedCount;

  ParquetScan(List<Segment> segments, StructType schema, ScanRequest request, ExecContext context) {
    super(context);
    this.segments = segments.iterator();
    this.request = request;
    this.reader = new SegmentReader(schema, context.batchRows(), context.allocator());
    this.outputs = reader.columns(request.columns());
    this.filters = new FilterChain(request, schema, reader, context);
    this.passed =
        new int
            [request.filters().isEmpty() && request.keyFilters().isEmpty()
                ? 0
                : 2 * context.batchRows()];
  }

  @Override
  protected @Nullable Batch produce() {
    if (segment == null || (passedCount == 0 && nextRow == segment.end())) {
      if (!stretches.hasNext()) {
        return segments.hasNext() ? open(segments.next()) : null;
      }
      segment = stretches.next();
      nextRow = segment.first();
    }
    try {
      return produce(segment);
    } catch (DamageException e) {
      throw e.in(segment.file());
    }
  }

  /** Starts on a segment, and gives no rows. */
  private Batch open(Segment whole) {
    try {
      reader.open(whole);
      filters.open(whole);
      stretches =
          (filters.isIdle()
                  ? List.of(whole)
                  : IndexSearch.search(whole, request, reader.sourceOf(whole.file())))
              .iterator();
      return new Batch(0);
    } catch (DamageException e) {
      throw e.in(whole.file());
    }
  }

  private Batch produce(Segment current) {
    if (filters.isIdle()) {
      int count =
          Math.min(
              context.batchRows(), SegmentReader.seek(outputs, nextRow, current.end()) - nextRow);
      nextRow += count;
      return SegmentReader.read(outputs, Rows.range(nextRow - count, count));
    }
    if (passedCount == 0) {
      filter(filters.seek(nextRow, current.end()));
    }
    return passedCount == 0 ? new Batch(0) : emit(current);
  }

  private void filter(int end) {
    base = nextRow;
    int strip = context.batchRows();
    while (nextRow < end && passedCount <= strip / 2) {
      context.checkCancelled();
      Rows rows = filters.select(Rows.range(nextRow, Math.min(strip, end - nextRow)));
      keep(rows, nextRow - base);
      nextRow += Math.min(strip, end - nextRow);
    }
  }

  private void keep(Rows rows, int shift) {
    int[] offsets = rows.offsets();
    int[] kept = passed;
    int at = passedCount;
    int count = rows.count();
    if (offsets != null && shift == 0) {
      System.arraycopy(offsets, 0, kept, at, count);
    } else {
      for (int i = 0; i < count; i++) {
        kept[at + i] = shift + (offsets == null ? i : offsets[i]);
      }
    }
    passedCount += count;
  }

  /** The rows that passed, as far as the first end of a page. */
  private Batch emit(Segment current) {
    int first = base + passed[0];
    int place =
        Arrays.binarySearch(
            passed, 0, passedCount, SegmentReader.seek(outputs, first, current.end()) - base);
    int count = place >= 0 ? place : -place - 1;
    boolean adjacent = passed[count - 1] - passed[0] == count - 1;
    Batch batch =
        SegmentReader.read(
            outputs, adjacent ? Rows.range(first, count) : new Rows(base, passed, count));
    passedCount -= count;
    System.arraycopy(passed, count, passed, 0, passedCount);
    return batch;
  }

  @Override
  protected void release() {
    filters.close();
    reader.close();
  }
}
