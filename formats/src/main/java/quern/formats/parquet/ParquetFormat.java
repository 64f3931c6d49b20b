package quern.formats.parquet;

import java.util.List;
import quern.execution.source.TableSource;
import quern.formats.parquet.metadata.ParquetFile;
import quern.formats.spi.BoundedCache;
import quern.rdd.fs.FileStatus;

/** Opens Parquet files, and keeps the footers and statistics of those that were opened last. */
public final class ParquetFormat {
  private static final int MOST_CACHED_CHUNKS = 500_000;
  private static final int MOST_CACHED_PROFILED_COLUMNS = 4_000;

  // A changed file has another status, so its old entries are never found again and age out.
  private final BoundedCache<FileStatus, ParquetFile> footers =
      new BoundedCache<>(
          MOST_CACHED_CHUNKS, file -> (file.rowGroups().size() + 1L) * file.columns().size());
  private final BoundedCache<List<FileStatus>, TableProfile> profiles =
      new BoundedCache<>(MOST_CACHED_PROFILED_COLUMNS, TableProfile::weight);

  /** The files, of which there is at least one, as one table. */
  public TableSource open(String name, List<FileStatus> files) {
    return new ParquetTable(name, profiles.get(files, this::profile));
  }

  private TableProfile profile(List<FileStatus> files) {
    return new TableProfile(
        FileSet.of(files.stream().map(file -> footers.get(file, ParquetFile::read)).toList()));
  }
}
