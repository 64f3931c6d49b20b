package quern.hdfs;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import quern.Quern;
import quern.rdd.Rdd;
import quern.rdd.SchedulerEvent;
import quern.testing.RemoteSqlContract;
import quern.testing.RemoteStore;

@Tag("servers")
class HdfsSqlTest extends RemoteSqlContract {
  @RegisterExtension static final HdfsServer SERVER = new HdfsServer();

  @Override
  protected RemoteStore newStore() {
    return SERVER.newStore();
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv"})
  void aScanPrefersTheHostsOfItsBlocks(String format) throws SQLException {
    run("COPY (SELECT id FROM range(10)) TO '@/data." + format + "'");
    Set<String> hosts = ConcurrentHashMap.newKeySet();
    try (Quern quern = openQuern()) {
      quern
          .rddContext()
          .addListener(
              event -> {
                if (event instanceof SchedulerEvent.StageStarted stage) {
                  addHosts(stage.rdd(), hosts);
                }
              });
      assertThat(quern.sql("SELECT id FROM '" + store.path("data." + format) + "'").collectAsList())
          .hasSize(10);
    }
    assertThat(hosts).containsExactly(SERVER.dataNodeHost());
  }

  private static void addHosts(Rdd<?> rdd, Set<String> hosts) {
    rdd.partitions().forEach(partition -> hosts.addAll(rdd.preferredLocations(partition)));
    rdd.dependencies().forEach(dependency -> addHosts(dependency.rdd(), hosts));
  }
}
