package quern.hdfs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static quern.testing.RemoteStore.randomBytes;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import quern.rdd.fs.FileLock;
import quern.rdd.fs.FileStatus;
import quern.rdd.fs.FileSystem;
import quern.rdd.fs.OpenFile;
import quern.testing.RemoteFileSystemContract;
import quern.testing.RemoteStore;

@Tag("servers")
class HdfsFileSystemTest extends RemoteFileSystemContract {
  @RegisterExtension static final HdfsServer SERVER = new HdfsServer();

  @Override
  protected RemoteStore newStore() {
    return SERVER.newStore();
  }

  @Test
  void namesTheHostsOfARange() throws IOException {
    FileStatus file = store.put("data", randomBytes(3 << 20));
    Path path = HdfsPath.parse(file.path()).toHadoop();

    assertThat(SERVER.cluster().getFileSystem().getFileBlockLocations(path, 0, file.size()))
        .hasSize(3);
    assertThat(system.hosts(file, 1 << 19, 2 << 20)).containsExactly(SERVER.dataNodeHost());
  }

  @Test
  void findsTheNameNodeInTheConfiguration() {
    FileStatus file = store.put("data", "1");
    String path = file.path().replace(SERVER.root(), "hdfs://");
    assertThat(FileSystem.of(path, Map.of("fs.defaultFS", SERVER.root())).status(path).path())
        .isEqualTo(file.path());
  }

  @Test
  void noticesAFileThatIsReplacedWhileItIsOpen() {
    try (OpenFile file = store.put("data", "old").open()) {
      store.put("next", "new");
      system.move(store.path("next"), store.path("data"));
      assertThatThrownBy(() -> file.readFully(0, ByteBuffer.allocate(3)))
          .hasMessageContaining("FILE_CHANGED");
    }
  }

  @Test
  void takesOverALockWhoseLeaseHasRunOut() {
    String path = store.path("lock");
    FileLock silent = system.tryLock(path);
    FileSystem other = store.system();
    long hour = Duration.ofHours(1).toMillis();
    SERVER.cluster().setLeasePeriod(0, hour);
    FileLock next =
        Stream.generate(() -> other.tryLock(path))
            .filter(Objects::nonNull)
            .findFirst()
            .orElseThrow();
    SERVER.cluster().setLeasePeriod(hour, hour);

    try (next) {
      assertThat(silent.isHeld()).isFalse();
      silent.close();
      assertThat(next.isHeld()).isTrue();
    }
  }

  @Test
  void guardsTheHomeAndTemporaryFolders() {
    assertThat(Stream.of("/user", "/tmp", "/user/" + System.getProperty("user.name")))
        .allMatch(folder -> system.isVital(SERVER.root() + folder));
    assertThat(system.isVital(SERVER.root() + "/tmp/table")).isFalse();
  }

  @Test
  void resolvesDotsAndRefusesColons() {
    assertThat(system.resolve(store.path("a//b/../c/"))).isEqualTo(store.path("a/c"));
    assertThat(system.status(store.path("a:b"))).isNull();
    assertThatThrownBy(() -> system.resolve(store.path("a:b"))).hasMessageContaining("no colon");
  }

  @Test
  void reportsAFullQuotaInOneLine() throws IOException {
    system.createFolder(store.folder());
    SERVER.cluster().getFileSystem().setQuota(HdfsPath.parse(store.folder()).toHadoop(), 100, 1);
    assertThatThrownBy(() -> store.put("data", "text"))
        .hasMessageContainingAll("Cannot write " + store.path("data"), "quota")
        .hasMessageNotContaining("\n");
  }
}
