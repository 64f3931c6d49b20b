package quern.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static quern.testing.RemoteStore.randomBytes;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import quern.rdd.fs.FileLock;
import quern.rdd.fs.FileStatus;
import quern.rdd.fs.NewFile;
import quern.testing.RemoteFileSystemContract;
import quern.testing.RemoteStore;

@Tag("servers")
class S3FileSystemTest extends RemoteFileSystemContract {
  @RegisterExtension static final S3Server SERVER = new S3Server();

  @Override
  protected RemoteStore newStore() {
    return SERVER.newStore();
  }

  @Test
  void listsMoreKeysThanAPageHolds() {
    List<String> names = IntStream.range(0, 1005).mapToObj(i -> "file-" + i).toList();
    system.forEach(names, name -> SERVER.put(store.path(name), "x"));
    assertThat(store.files()).containsExactlyInAnyOrderElementsOf(names);
  }

  @Test
  void takesOtherProgramsMarkersForFolders() {
    SERVER.put(store.path("empty/"), "");
    SERVER.put(store.path("full/"), "");
    SERVER.put(store.path("full_$folder$"), "");
    SERVER.put(store.path("full/data"), "1");
    assertThat(store.files()).containsExactly("full/data");
    assertThat(system.status(store.path("empty")).isFolder()).isTrue();

    system.delete(store.path("empty"));
    assertThat(system.status(store.path("empty"))).isNull();
  }

  @Test
  void servesHadoopsSchemeAndOptionNames() {
    store.put("data", "1");
    Map<String, String> options = new TreeMap<>();
    store.options().forEach((name, value) -> options.put(name.replace("s3.", "fs.s3a."), value));
    String folder = store.folder().replace("s3://", "s3a://");
    assertThat(new RemoteStore(folder, options).files()).containsExactly("data");
  }

  @Test
  void discardsThePartsOfAnUnfinishedFileEvenWhenCancelled() {
    try (NewFile file = system.create(store.path("data"))) {
      file.write(new byte[S3Upload.FIRST_PART_BYTES + 1]);
      assertThat(SERVER.unfinishedUploads()).hasSize(1);
      Thread.currentThread().interrupt();
      assertThatThrownBy(() -> file.finish(true)).hasMessageContaining("CANCELLED");
    }
    assertThat(Thread.interrupted()).isTrue();
    assertThat(SERVER.unfinishedUploads()).isEmpty();
    assertThat(store.files()).isEmpty();
  }

  @Test
  void copiesALargeObjectInParts() {
    byte[] bytes = randomBytes(11 << 20);
    FileStatus source = store.put("source", bytes);
    new S3Copy(SERVER.connection(), 5 << 20)
        .copy(S3Path.parse(source.path()), source.size(), S3Path.parse(store.path("copy")));

    FileStatus copy = system.status(store.path("copy"));
    assertThat(copy.version()).contains("-3");
    assertThat(Arrays.mismatch(copy.readAll(), bytes)).isEqualTo(-1);
  }

  @Test
  void takesOverALockWhoseLeaseHasRunOut() {
    S3Path path = S3Path.parse(store.path("lock"));
    FileLock silent = system.tryLock(path.toString());
    try (FileLock next = takeWhenFree(path)) {
      assertThat(silent.isHeld()).isFalse();
      silent.close();
      assertThat(next.isHeld()).isTrue();
    }
  }

  /** With a short lease, which the usual one does not renew in time. */
  private static FileLock takeWhenFree(S3Path path) {
    return Stream.generate(() -> S3Lock.tryLock(SERVER.connection(), path, Duration.ofMillis(600)))
        .filter(Objects::nonNull)
        .findFirst()
        .orElseThrow();
  }

  @Test
  @Timeout(60)
  void renewsALockWhileItIsHeld() {
    S3Path path = S3Path.parse(store.path("lock"));
    try (FileLock lock = takeWhenFree(path)) {
      Stream<String> versions = Stream.generate(() -> system.status(path.toString()).version());
      assertThat(versions.distinct().limit(3)).hasSize(3);
      assertThat(lock.isHeld()).isTrue();
    }
  }

  @Test
  void namesAMissingBucket() {
    assertThatThrownBy(() -> system.status("s3://absent/data"))
        .hasMessageContainingAll("PATH_NOT_FOUND", "bucket of s3://absent/data");
  }

  @Test
  void reportsAWrongKeyWithoutShowingIt() {
    RemoteStore wrong =
        new RemoteStore(store.folder(), SERVER.options("s3.secret.key", "wrong-secret"));
    assertThatThrownBy(wrong::files)
        .hasMessageContainingAll(store.folder(), "access is denied")
        .hasMessageNotContainingAny("wrong-secret", TestAccount.ACCESS_KEY)
        .hasNoCause();
  }
}
