package quern.rdd;

import org.jspecify.annotations.Nullable;

/** Spreads keys by their hash codes. The null key goes to partition 0. */
public final class HashPartitioner extends Partitioner {
  private static final long serialVersionUID = 1L;

  private final int partitions;

  public HashPartitioner(int partitions) {
    this.partitions = checkCount(partitions);
  }

  @Override
  public int numPartitions() {
    return partitions;
  }

  @Override
  public int getPartition(@Nullable Object key) {
    return Math.floorMod(Keys.hash(key), partitions);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof HashPartitioner that && partitions == that.partitions;
  }

  @Override
  public int hashCode() {
    return partitions;
  }

  @Override
  public String toString() {
    return "HashPartitioner(" + partitions + ")";
  }
}
