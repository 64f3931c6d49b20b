package quern.formats.parquet.metadata;

import java.io.Serializable;
import java.util.List;
import quern.rdd.fs.FileStatus;
import quern.rdd.fs.OpenFile;

/**
 * The footer of one version of a file.
 *
 * @param columns the top-level columns
 * @param rowGroups those that have rows
 */
public record ParquetFile(FileStatus status, List<Column> columns, List<RowGroup> rowGroups)
    implements Serializable {
  public static ParquetFile read(FileStatus status) {
    try (OpenFile file = status.open()) {
      return FooterReader.read(file, status);
    } catch (DamageException e) {
      throw e.in(status);
    }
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
