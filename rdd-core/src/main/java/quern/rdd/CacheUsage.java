package quern.rdd;

/** How much of an RDD is cached now. */
public record CacheUsage(int partitions, long memoryBytes, long diskBytes) {
  public static final CacheUsage NONE = new CacheUsage(0, 0, 0);

  public CacheUsage plus(CacheUsage other) {
    return new CacheUsage(
        partitions + other.partitions,
        memoryBytes + other.memoryBytes,
        diskBytes + other.diskBytes);
  }
}
