package quern.hdfs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.fs.BlockLocation;
import org.junit.jupiter.api.Test;
import quern.rdd.fs.FileSystem;

class WithoutAServerTest {
  @Test
  void prefersTheHostsThatHoldTheMostOfARange() throws IOException {
    BlockLocation[] blocks = {block(0, "a", "b"), block(100, "c", "d"), block(200, "e", "d")};
    assertThat(BlockHosts.of(blocks, 90, 150)).containsExactly("d", "c", "e");
    assertThat(BlockHosts.of(blocks, 0, 100)).containsExactly("a", "b");
  }

  private static BlockLocation block(long offset, String... hosts) {
    return new BlockLocation(hosts, hosts, offset, 100);
  }

  @Test
  void refusesAPasswordInAPathWithoutQuotingIt() {
    assertThatThrownBy(() -> FileSystem.of("hdfs://user:hidden@127.0.0.1/data"))
        .hasMessageContaining("hdfs://host:port/path")
        .hasMessageNotContaining("hidden");
  }

  @Test
  void asksForANameNodeIfNoneIsSetUp() {
    assertThatThrownBy(() -> FileSystem.of("hdfs:///data").status("hdfs:///data"))
        .hasMessageContainingAll("names no name node", "core-site.xml");
  }

  @Test
  void showsNoOptionsAsText() {
    assertThat(FileSystem.of("hdfs://127.0.0.1:8020/data", Map.of("dfs.password", "hidden")))
        .hasToString("hdfs://127.0.0.1:8020");
  }
}
