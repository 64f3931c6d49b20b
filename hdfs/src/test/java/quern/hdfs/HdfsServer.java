package quern.hdfs;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import quern.rdd.fs.StagingArea;
import quern.testing.RemoteStore;

/** A name node and a data node on loopback, with blocks of 1 MiB. All the tests share them. */
final class HdfsServer implements BeforeAllCallback {
  private MiniDFSCluster cluster;

  @Override
  public void beforeAll(ExtensionContext context) {
    cluster =
        context
            .getRoot()
            .getStore(ExtensionContext.Namespace.GLOBAL)
            .computeIfAbsent(MiniDFSCluster.class, key -> start(), MiniDFSCluster.class);
  }

  private static MiniDFSCluster start() {
    Configuration configuration = new HdfsConfiguration();
    configuration.set("dfs.datanode.hostname", "127.0.0.1");
    try {
      return new MiniDFSCluster.Builder(configuration, new File("target/hdfs").getAbsoluteFile())
          .build();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  MiniDFSCluster cluster() {
    return cluster;
  }

  String dataNodeHost() {
    return cluster.getDataNodes().get(0).getDatanodeId().getHostName();
  }

  String root() {
    return "hdfs://127.0.0.1:" + cluster.getNameNodePort();
  }

  RemoteStore newStore() {
    return new RemoteStore(
        root() + "/" + StagingArea.randomId(),
        Map.of("dfs.blocksize", "1m", "dfs.replication", "1"));
  }
}
