package quern.rdd;

import java.util.Arrays;

/** How much a finished map stage wrote for each reduce partition. */
public final class ShuffleStatistics {
  private final long[] bytes;
  private final long[] rows;

  public ShuffleStatistics(long[] bytes, long[] rows) {
    this.bytes = bytes.clone();
    this.rows = rows.clone();
  }

  public int numPartitions() {
    return bytes.length;
  }

  public long bytes(int partition) {
    return bytes[partition];
  }

  public long rows(int partition) {
    return rows[partition];
  }

  public long totalBytes() {
    return Arrays.stream(bytes).sum();
  }

  public long totalRows() {
    return Arrays.stream(rows).sum();
  }
}
