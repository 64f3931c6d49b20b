package quern.rdd;

import java.io.Serializable;

/** How the partitions of an RDD derive from those of one parent. */
public sealed interface Dependency<T> extends Serializable
    permits NarrowDependency, ShuffleDependency {
  /** The parent. */
  Rdd<T> rdd();
}
