package quern.rdd;

import java.util.List;

/** A partition reads the parent's partition of the same index. */
public record OneToOneDependency<T>(Rdd<T> rdd) implements NarrowDependency<T> {
  @Override
  public List<Integer> parentPartitions(int partition) {
    return List.of(partition);
  }
}
