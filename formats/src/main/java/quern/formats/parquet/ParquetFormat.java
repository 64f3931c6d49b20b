package quern.formats.parquet;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import quern.error.QuernException;
import quern.execution.type.StructType;
import quern.formats.parquet.metadata.Column;
import quern.formats.parquet.metadata.ParquetFile;
import quern.formats.spi.BoundedCache;
import quern.formats.spi.FileEncoder;
import quern.formats.spi.FileFormat;
import quern.formats.spi.FileOptions;
import quern.formats.spi.FileRequest;
import quern.formats.spi.FileSource;
import quern.rdd.fs.FileStatus;

/** Opens Parquet files, and keeps the footers and statistics of those that were opened last. */
public final class ParquetFormat implements FileFormat {
  private static final int MOST_CACHED_CHUNKS = 500_000;
  private static final int MOST_CACHED_PROFILED_COLUMNS = 4_000;

  // A changed file has another status, so its old entries are never found again and age out.
  private final BoundedCache<FileStatus, ParquetFile> footers =
      new BoundedCache<>(
          MOST_CACHED_CHUNKS, file -> (file.rowGroups().size() + 1L) * file.columns().size());
  private final BoundedCache<List<FileStatus>, TableProfile> profiles =
      new BoundedCache<>(MOST_CACHED_PROFILED_COLUMNS, TableProfile::weight);

  @Override
  public List<FileSource> open(FileRequest request) {
    Map<List<Column>, List<FileStatus>> alike = new LinkedHashMap<>();
    for (FileStatus file : request.files()) {
      alike
          .computeIfAbsent(
              footers.get(file, ParquetFile::read).columns(), columns -> new ArrayList<>())
          .add(file);
    }
    return alike.values().stream()
        .<FileSource>map(
            files -> new ParquetTable(request.name(), profiles.get(files, this::profile)))
        .toList();
  }

  @Override
  public FileEncoder encoder(String format, StructType schema, FileOptions options) {
    throw QuernException.unsupported("Writing Parquet");
  }

  private TableProfile profile(List<FileStatus> files) {
    return new TableProfile(
        FileSet.of(files.stream().map(file -> footers.get(file, ParquetFile::read)).toList()));
  }
}
