package quern.formats.parquet;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import quern.execution.memory.Allocator;
import quern.execution.vector.Batch;
import quern.execution.vector.Vector;
import quern.formats.parquet.decode.ColumnReader;
import quern.formats.parquet.decode.PageSource;
import quern.formats.parquet.decode.Rows;
import quern.rdd.fs.FileStatus;

/** The readers of the columns that one task needs, on one segment after another. */
final class SegmentReader implements AutoCloseable {
  private final Allocator allocator;
  private final Map<Integer, ColumnReader> readers = new HashMap<>();
  private @Nullable PageSource source;

  SegmentReader(Allocator allocator) {
    this.allocator = allocator;
  }

  /** The readers of these columns of the table. Ask for all before the first {@link #open}. */
  ColumnReader[] columns(List<Integer> columns) {
    return columns.stream()
        .map(column -> readers.computeIfAbsent(column, unused -> new ColumnReader(allocator)))
        .toArray(ColumnReader[]::new);
  }

  void open(Segment segment) {
    for (Map.Entry<Integer, ColumnReader> reader : readers.entrySet()) {
      reader
          .getValue()
          .open(sourceOf(segment.file()), segment.columns().get(reader.getKey()), segment.group());
    }
  }

  /**
   * Moves each reader to the page of {@code row}; gives where the first page ends, or {@code
   * limit}.
   */
  static int seek(ColumnReader[] columns, int row, int limit) {
    int end = limit;
    for (ColumnReader column : columns) {
      end = Math.min(end, column.seek(row));
    }
    return end;
  }

  /** Rows that lie in the current page of each reader. */
  static Batch read(ColumnReader[] columns, Rows rows) {
    Vector[] vectors = new Vector[columns.length];
    for (int i = 0; i < vectors.length; i++) {
      vectors[i] = columns[i].read(rows);
    }
    return new Batch(rows.count(), vectors);
  }

  private PageSource sourceOf(FileStatus file) {
    if (source == null || !source.status().equals(file)) {
      closeFile();
      source = new PageSource(file, allocator);
    }
    return source;
  }

  private void closeFile() {
    if (source != null) {
      source.close();
      source = null;
    }
  }

  @Override
  public void close() {
    readers.values().forEach(ColumnReader::close);
    closeFile();
  }
}
