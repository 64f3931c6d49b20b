package quern.formats.parquet.metadata;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import quern.rdd.fs.FileStatus;
import quern.rdd.fs.OpenFile;

/**
 * The footer of one version of a file.
 *
 * @param columns the top-level columns
 * @param rowGroups those that have rows
 * @param properties what Spark noted of its version and calendar, if it wrote the file
 */
public record ParquetFile(
    FileStatus status,
    List<SchemaNode> columns,
    List<RowGroup> rowGroups,
    Map<String, String> properties)
    implements Serializable {
  /** How the keys of Spark's properties start. */
  static final String SPARK = "org.apache.spark.";

  public static ParquetFile read(FileStatus status) {
    try (OpenFile file = status.open()) {
      return FooterReader.read(file, status);
    } catch (DamageException e) {
      throw e.in(status);
    }
  }

  /** Its share of a cache: about a unit for each chunk and each column. */
  public long weight() {
    return columns.size() + rowGroups.stream().mapToLong(group -> group.chunks().size()).sum();
  }

  /**
   * Rows that are stored together.
   *
   * @param chunks one for each leaf of the schema
   */
  public record RowGroup(int rows, List<ColumnChunk> chunks) implements Serializable {
    public ColumnChunk chunk(Column column) {
      return chunks.get(column.leaf());
    }
  }
}
