package quern.hdfs;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DFSUtilClient;
import quern.error.ErrorCode;
import quern.error.QuernException;

/**
 * The parts of an {@code hdfs://} path, in which nothing is escaped.
 *
 * @param authority the name node or name service; empty for the one that Hadoop is set up with
 * @param names from the first slash on
 */
record HdfsPath(String authority, String names) {
  private static final Pattern FORM =
      Pattern.compile(
          "\\w+://([\\w.-]*(?::\\d{1,5})?|\\[[\\w:.]+](?::\\d{1,5})?)(/.*)?", Pattern.DOTALL);

  static HdfsPath parse(String path) {
    Matcher parts = FORM.matcher(path);
    if (!parts.matches()) {
      // The path is not quoted, since it may have a password before its host.
      throw new QuernException(
          ErrorCode.INVALID_ARGUMENT,
          "An HDFS path must have the form hdfs://host:port/path or hdfs:///path");
    }
    return new HdfsPath(parts.group(1), Objects.requireNonNullElse(parts.group(2), "/"));
  }

  boolean isValid() {
    return DFSUtilClient.isValidName(toHadoop().toUri().getPath());
  }

  /** The names, without dots or spare slashes. */
  Path toHadoop() {
    return new Path(null, null, names.replaceAll("/+", "/"));
  }
}
