package quern.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import quern.rdd.fs.FileSystem;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;

/** None of these tests sends a request or asks for credentials. */
class S3OptionsTest {
  private static final Map<String, String> OPTIONS = TestAccount.options(9000);

  @Test
  void picksTheSourceOfCredentials() {
    assertThat(S3Options.of(OPTIONS).credentials()).isInstanceOf(StaticCredentialsProvider.class);
    assertThat(S3Options.of(Map.of("s3.anonymous", "TRUE")).credentials())
        .isInstanceOf(AnonymousCredentialsProvider.class);
    assertThat(S3Options.of(Map.of()).credentials()).isInstanceOf(DefaultCredentialsProvider.class);
  }

  @Test
  void usesPathStyleWithAnEndpointUnlessToldOtherwise() {
    assertThat(S3Options.of(Map.of()).usesPathStyle()).isFalse();
    assertThat(S3Options.of(OPTIONS).usesPathStyle()).isTrue();
    assertThat(
            S3Options.of(TestAccount.options(9000, "fs.s3a.path.style.access", "false"))
                .usesPathStyle())
        .isFalse();
  }

  @Test
  void readsHadoopsNamesAndIgnoresOtherStores() {
    S3Options options =
        S3Options.of(
            Map.of(
                "fs.s3a.endpoint",
                "127.0.0.1:9000",
                "fs.s3a.endpoint.region",
                "eu-west-1",
                "dfs.replication",
                "2"));
    assertThat(options.endpoint()).contains(URI.create("https://127.0.0.1:9000"));
    assertThat(options.region()).contains("eu-west-1");
  }

  @ParameterizedTest
  @CsvSource({
    "s3.endpoint, http://key:hidden@127.0.0.1, must be a URL",
    "s3.endpoint, ftp://hidden, must be a URL",
    "s3.endpoint, hidden words, must be a URL",
    "s3.endpont, hidden, s3.endpoint",
    "s3.region, hidden/key, must be a name",
    "s3.anonymous, hidden, true or false",
    "s3.anonymous, true, false if credentials are given",
    "s3.attempts.maximum, 0, from 1 to 99",
    "s3.session.token, 'hidden\nline', one line",
    "s3.secret.key, '', s3.secret.key must be given",
    "fs.s3a.encryption.key, hidden, no option 'fs.s3a.encryption.key'"
  })
  void refusesABadOptionWithoutQuotingIt(String name, String value, String problem) {
    assertThatThrownBy(() -> FileSystem.of("s3://bucket", TestAccount.options(9000, name, value)))
        .hasMessageContainingAll("INVALID_SETTING", problem)
        .hasMessageNotContaining("hidden");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"s3a://key:hidden@bucket/a", "s3://key:hid/den@bucket/a", "s3://", "s3://b*/a"})
  void refusesABadPathWithoutQuotingIt(String path) {
    assertThatThrownBy(() -> FileSystem.of(path, OPTIONS).resolve(path))
        .hasMessageContaining("s3://bucket/key")
        .hasMessageNotContaining("hid");
  }

  @ParameterizedTest
  @ValueSource(strings = {"s3://bucket/a/../b", "s3://bucket/a//b", "s3://bucket/."})
  void refusesToWriteToAPathWithDots(String path) {
    assertThatThrownBy(() -> FileSystem.of(path, OPTIONS).resolve(path))
        .hasMessageContainingAll("INVALID_ARGUMENT", path);
  }

  @Test
  void reportsABadEndpointInTheEnvironment() {
    Map<String, String> options = TestAccount.options(9000, "s3.endpoint", "");
    assertThatThrownBy(() -> new S3Connection(S3Options.of(options)))
        .hasMessageContainingAll("INVALID_SETTING", "aws.endpointUrlS3");
  }

  @Test
  void showsNoCredentialsAsText() {
    assertThat(FileSystem.of("s3://bucket", OPTIONS) + " " + S3Options.of(OPTIONS))
        .doesNotContain(TestAccount.ACCESS_KEY, TestAccount.SECRET_KEY);
  }

  @Test
  void fitsTerabytesInTenThousandParts() {
    assertThat(IntStream.range(0, 10_000).mapToLong(S3Upload::partBytes).sum())
        .isGreaterThan(4_000_000_000_000L);
  }

  @Test
  void areAllInTheManual() throws IOException {
    assertThat(Files.readString(Path.of("../docs/s3-and-hdfs.md"))).contains(S3Options.NAMES);
  }
}
