package quern.rdd;

import java.io.Serializable;
import java.util.List;

/** One slice of an {@link Rdd}. An implementation may carry what its task needs, such as a path. */
public interface Partition extends Serializable {
  /** The place of this partition in {@link Rdd#partitions()}. */
  int index();

  /** {@code count} partitions that carry only their index. Takes constant time and space. */
  static List<Partition> range(int count) {
    return new IndexPartitions(count);
  }
}
