package quern.s3;

import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_PRECON_FAILED;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.util.Set;
import quern.rdd.fs.FileStatus;
import quern.rdd.fs.OpenFile;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;

/** Reads ranges of one version of an object, a request for each. */
record S3Download(S3Connection connection, FileStatus file) implements OpenFile {
  private static final int HTTP_BAD_RANGE = 416;
  private static final Set<Integer> CHANGED =
      Set.of(HTTP_NOT_FOUND, HTTP_PRECON_FAILED, HTTP_BAD_RANGE);

  @Override
  public void readFully(long position, ByteBuffer target) {
    S3Path path = S3Path.parse(file.path());
    GetObjectRequest request =
        GetObjectRequest.builder()
            .bucket(path.bucket())
            .key(path.key())
            .range("bytes=" + position + "-" + (position + target.remaining() - 1))
            .ifMatch(file.version())
            .build();
    boolean read =
        connection
            .callUnless(
                CHANGED,
                "read",
                path,
                s3 -> s3.getObject(request, (answer, body) -> take(answer, body, target.slice())))
            .orElse(false);
    if (!read) {
      throw OpenFile.changed(file.path());
    }
    target.position(target.limit());
  }

  /** False if the answer is not the range that was asked for, of the same version. */
  private boolean take(GetObjectResponse answer, AbortableInputStream body, ByteBuffer target) {
    if (answer.contentLength() != target.remaining() || !sameTag(answer.eTag(), file.version())) {
      body.abort();
      return false;
    }
    try {
      ReadableByteChannel bytes = Channels.newChannel(body);
      while (target.hasRemaining()) {
        if (bytes.read(target) < 0) {
          throw new EOFException("The answer ended early");
        }
      }
      return true;
    } catch (IOException e) {
      throw RetryableException.create("The answer broke off", e);
    }
  }

  /** Some stores leave the quotes out of a listing. */
  private static boolean sameTag(String one, String other) {
    return one.replace("\"", "").equals(other.replace("\"", ""));
  }

  @Override
  public void close() {
    // Nothing stays open between two reads.
  }
}
