package quern.s3;

import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.gaul.s3proxy.S3Proxy;
import org.gaul.s3proxy.auth.AuthenticationType;
import org.gaul.s3proxy.nio2blob.TransientNio2BlobStore;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import quern.rdd.fs.StagingArea;
import quern.testing.RemoteStore;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.MultipartUpload;

/** S3Proxy on loopback, with one bucket in memory. It checks the signature of each request. */
final class S3Server implements BeforeAllCallback, AfterAllCallback {
  static final String BUCKET = "bucket";

  private S3Proxy proxy;
  private S3Connection connection;

  @Override
  public void beforeAll(ExtensionContext context) throws Exception {
    // Before the server, which loads the SDK too.
    TestAccount.isolate();
    proxy =
        S3Proxy.builder()
            .blobStore(new TransientNio2BlobStore())
            .endpoint(URI.create("http://127.0.0.1:0"))
            .awsAuthentication(
                AuthenticationType.AWS_V4, TestAccount.ACCESS_KEY, TestAccount.SECRET_KEY)
            .stopTimeout(0)
            .build();
    proxy.start();
    connection = new S3Connection(S3Options.of(options()));
    call(s3 -> s3.createBucket(create -> create.bucket(BUCKET)));
  }

  @Override
  public void afterAll(ExtensionContext context) throws Exception {
    proxy.stop();
  }

  Map<String, String> options(String... more) {
    return TestAccount.options(proxy.getPort(), more);
  }

  RemoteStore newStore() {
    return new RemoteStore("s3://" + BUCKET + "/" + StagingArea.randomId(), options());
  }

  S3Connection connection() {
    return connection;
  }

  /** Writes an object as another program would. */
  void put(String path, String text) {
    String key = S3Path.parse(path).key();
    call(s3 -> s3.putObject(put -> put.bucket(BUCKET).key(key), RequestBody.fromString(text)));
  }

  List<MultipartUpload> unfinishedUploads() {
    return call(s3 -> s3.listMultipartUploads(list -> list.bucket(BUCKET))).uploads();
  }

  private <T> T call(Function<S3Client, T> request) {
    return connection.call("use", S3Path.parse("s3://" + BUCKET), request);
  }
}
