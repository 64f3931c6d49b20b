package quern.formats.table;

import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.formats.layout.PartitionPath;
import quern.rdd.fs.FileStatus;

/** A file of a table, and the keys of the folders that it lies in. */
public record DataFile(FileStatus status, List<PartitionPath.Key> keys) {
  PartitionPath.@Nullable Key key(String name) {
    for (PartitionPath.Key key : keys) {
      if (key.name().equalsIgnoreCase(name)) {
        return key;
      }
    }
    return null;
  }
}
