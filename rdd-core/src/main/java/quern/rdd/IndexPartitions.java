package quern.rdd;

import java.io.Serializable;
import java.util.AbstractList;
import java.util.Objects;

/** The partitions 0 to {@code size - 1}, made on demand. */
final class IndexPartitions extends AbstractList<Partition> implements Serializable {
  private static final long serialVersionUID = 1L;

  private final int size;

  private record IndexPartition(int index) implements Partition {}

  IndexPartitions(int size) {
    this.size = size;
  }

  @Override
  public Partition get(int index) {
    return new IndexPartition(Objects.checkIndex(index, size));
  }

  @Override
  public int size() {
    return size;
  }
}
