package quern.rdd;

import java.util.List;

/** A partition reads a few known partitions of the parent, so both run in one task. */
public non-sealed interface NarrowDependency<T> extends Dependency<T> {
  /** The parent's partitions that the child's {@code partition} reads. */
  List<Integer> parentPartitions(int partition);
}
