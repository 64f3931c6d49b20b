package quern.formats.parquet;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.error.QuernException;
import quern.formats.parquet.metadata.Bounds;
import quern.formats.parquet.metadata.Column;
import quern.formats.parquet.metadata.ColumnChunk;
import quern.formats.parquet.metadata.ParquetFile.RowGroup;
import quern.rdd.fs.FileStatus;

/**
 * The rows of a row group from {@code first} up to {@code end}.
 *
 * @param columns the file's columns, in the table's order
 */
record Segment(FileStatus file, List<Column> columns, RowGroup group, int first, int end)
    implements Serializable {
  static long rows(List<Segment> segments) {
    long rows = 0;
    for (Segment segment : segments) {
      rows += segment.rows();
    }
    return rows;
  }

  int rows() {
    return end - first;
  }

  Segment range(int from, int to) {
    return new Segment(file, columns, group, from, to);
  }

  ColumnChunk chunk(int column) {
    return group.chunk(columns.get(column));
  }

  /** The NULLs in the whole row group; negative if unknown. */
  long nulls(int column) {
    Column described = columns.get(column);
    if (described.refusal() != null) {
      return -1;
    }
    return described.optional() ? chunk(column).statistics().nulls() : 0;
  }

  @Nullable Bounds bounds(int column) {
    Column described = columns.get(column);
    return described.refusal() != null ? null : Bounds.of(described, chunk(column).statistics());
  }

  /** Fails if the column is of a kind that cannot be read. */
  void requireReadable(int column) {
    Column described = columns.get(column);
    if (described.refusal() != null) {
      throw QuernException.unsupported(
              "Reading the "
                  + described.refusal()
                  + " column `"
                  + described.name()
                  + "` of "
                  + file.path())
          .withHint("Select the other columns by name.");
    }
  }
}
