package quern.rdd;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Spreads keys by their {@code hashCode}. The null key goes to partition 0. */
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
    // An enum's own hash code differs from one JVM to the next.
    Object stable = key instanceof Enum<?> constant ? constant.name() : key;
    return Math.floorMod(Objects.hashCode(stable), partitions);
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
