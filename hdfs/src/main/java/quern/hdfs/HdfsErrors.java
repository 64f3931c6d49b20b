package quern.hdfs;

import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import quern.error.ErrorCode;
import quern.error.QuernException;

/** Turns the failures of Hadoop's client into Quern's errors. */
final class HdfsErrors {
  private HdfsErrors() {}

  /**
   * The error for {@code cause}.
   *
   * @param verb what could not be done to {@code path}
   */
  static QuernException failure(String verb, String path, Exception cause) {
    if (cause instanceof InterruptedIOException && !(cause instanceof SocketTimeoutException)) {
      Thread.currentThread().interrupt();
    }
    if (Thread.currentThread().isInterrupted()) {
      return new QuernException(
          ErrorCode.CANCELLED, "The use of " + path + " was interrupted", cause);
    }
    // The lines after the first are the server's stack trace.
    String reason = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
    return new QuernException(
        ErrorCode.IO_ERROR, "Cannot " + verb + " " + path + ": " + reason, cause);
  }
}
