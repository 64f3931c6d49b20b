package quern.formats.write;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import quern.execution.expr.Literal;

/**
 * Where and how to write.
 *
 * @param format null to go by the path's ending
 * @param partitionColumns those that become folders, outermost first
 * @param fixedPartitions an overwrite keeps the partitions that have other values than these
 * @param bucketColumns none for no buckets
 */
public record WriteSpec(
    @Nullable String format,
    String path,
    Map<String, String> options,
    Mode mode,
    List<String> partitionColumns,
    Map<String, Literal> fixedPartitions,
    List<String> bucketColumns,
    int buckets) {
  /** What happens to data that is there already. */
  public enum Mode {
    ERROR_IF_EXISTS,
    OVERWRITE,
    APPEND,
    IGNORE
  }

  /** It leaves out the options, which may be secret. */
  @Override
  public String toString() {
    return path;
  }
}
