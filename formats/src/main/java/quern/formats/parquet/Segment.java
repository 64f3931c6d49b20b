package quern.formats.parquet;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.error.QuernException;
import quern.execution.type.DataType;
import quern.formats.parquet.metadata.Bounds;
import quern.formats.parquet.metadata.Column;
import quern.formats.parquet.metadata.Group;
import quern.formats.parquet.metadata.ParquetFile.RowGroup;
import quern.formats.parquet.metadata.SchemaNode;
import quern.rdd.fs.FileStatus;

/**
 * The rows of a row group from {@code first} up to {@code end}.
 *
 * <p>As evidence it gives the statistics of its whole row group.
 */
record Segment(FileStatus file, List<SchemaNode> columns, RowGroup group, int first, int end)
    implements Serializable, Evidence {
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

  @Override
  public Summary summary(Column leaf) {
    return Summary.of(leaf, group.chunk(leaf).statistics(), group.rows());
  }

  /** The column as a leaf, or null if it is nested or cannot be read. */
  @Nullable Column flat(int column) {
    return columns.get(column) instanceof Column leaf && leaf.refusal() == null ? leaf : null;
  }

  /** The NULLs in the whole row group; negative if unknown. */
  long nulls(int column) {
    Column leaf = flat(column);
    if (leaf == null) {
      return -1;
    }
    return leaf.depth().definition() > 0 ? group.chunk(leaf).statistics().nulls() : 0;
  }

  @Nullable Bounds bounds(int column) {
    Column leaf = flat(column);
    return leaf == null ? null : summary(leaf).bounds();
  }

  /** The size of a column's pages in the whole row group. */
  long uncompressedBytes(int column) {
    long bytes = 0;
    for (Column leaf : columns.get(column).leaves()) {
      bytes += leaf.refusal() == null ? group.chunk(leaf).uncompressedBytes() : 0;
    }
    return bytes;
  }

  /** What to read for a column of {@code type}, which may lack some of its fields. */
  SchemaNode readable(int column, DataType type) {
    SchemaNode node = columns.get(column).narrowedTo(type);
    for (Column leaf : node.leaves()) {
      if (leaf.refusal() != null) {
        String place = node instanceof Group ? "` in `" + node.name() : "";
        throw QuernException.unsupported(
                "Reading the "
                    + leaf.refusal()
                    + " column `"
                    + leaf.name()
                    + place
                    + "` of "
                    + file.path())
            .withHint("Select the other columns by name.");
      }
    }
    return node;
  }
}
