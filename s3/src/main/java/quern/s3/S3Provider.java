package quern.s3;

import java.util.Map;
import java.util.Set;
import quern.rdd.fs.FileSystem;
import quern.rdd.fs.FileSystemProvider;

/** Serves {@code s3://} and Hadoop's spelling of it, {@code s3a://}. */
public final class S3Provider implements FileSystemProvider {
  @Override
  public Set<String> schemes() {
    return Set.of("s3", "s3a");
  }

  @Override
  public FileSystem open(String path, Map<String, String> options) {
    // Refuses a path with credentials in it before any message can quote it.
    S3Path.parse(path);
    return new S3FileSystem(S3Options.of(options));
  }
}
