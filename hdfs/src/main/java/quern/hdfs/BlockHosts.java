package quern.hdfs;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.fs.BlockLocation;

/** Picks the hosts on which to read a range of a file. */
final class BlockHosts {
  /** As many as a block has replicas by default. */
  private static final int MOST_HOSTS = 3;

  private BlockHosts() {}

  /** The hosts that hold the most of the range's bytes, the best first. */
  static List<String> of(BlockLocation[] blocks, long offset, long length) throws IOException {
    Map<String, Long> bytesByHost = new LinkedHashMap<>();
    for (BlockLocation block : blocks) {
      long end = Math.min(offset + length, block.getOffset() + block.getLength());
      long shared = end - Math.max(offset, block.getOffset());
      Stream.of(block.getHosts())
          .distinct()
          .forEach(host -> bytesByHost.merge(host, shared, Long::sum));
    }
    return bytesByHost.entrySet().stream()
        .filter(host -> host.getValue() > 0)
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(MOST_HOSTS)
        .map(Map.Entry::getKey)
        .toList();
  }
}
