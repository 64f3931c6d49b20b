package quern.formats.table;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import quern.execution.source.Buckets;
import quern.execution.type.StructType;

/**
 * Files to read.
 *
 * @param format null to go by the endings of their names
 * @param paths files, folders or globs
 * @param schema the declared columns, or null to take them from the files
 * @param partitionColumns if these are declared too, the table has exactly {@code schema}; if null,
 *     the names of folders give them
 * @param buckets positions in {@code schema}, if the table was declared with buckets
 */
public record TableSpec(
    @Nullable String format,
    List<String> paths,
    Map<String, String> options,
    @Nullable StructType schema,
    @Nullable List<String> partitionColumns,
    @Nullable Buckets buckets) {
  /** Files of which nothing is declared. */
  public static TableSpec of(@Nullable String format, String path, Map<String, String> options) {
    return new TableSpec(format, List.of(path), options, null, null, null);
  }

  /** What plans call the table. It leaves out the options, which may be secret. */
  @Override
  public String toString() {
    return String.join(", ", paths);
  }
}
