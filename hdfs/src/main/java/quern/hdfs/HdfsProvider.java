package quern.hdfs;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import quern.rdd.fs.FileSystem;
import quern.rdd.fs.FileSystemProvider;

/** Serves {@code hdfs://}. */
public final class HdfsProvider implements FileSystemProvider {
  @Override
  public Set<String> schemes() {
    return Set.of("hdfs");
  }

  @Override
  public FileSystem open(String path, Map<String, String> options) {
    Map<String, String> own = new TreeMap<>(options);
    own.keySet().removeIf(name -> name.startsWith("s3.") || name.startsWith("fs.s3a."));
    return new HdfsFileSystem(HdfsPath.parse(path).authority(), own);
  }
}
