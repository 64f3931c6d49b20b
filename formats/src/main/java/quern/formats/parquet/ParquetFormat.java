package quern.formats.parquet;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.error.Suggestions;
import quern.execution.type.StructType;
import quern.formats.parquet.encode.ParquetEncoder;
import quern.formats.parquet.metadata.ParquetFile;
import quern.formats.parquet.metadata.RebaseOptions;
import quern.formats.spi.BoundedCache;
import quern.formats.spi.FileEncoder;
import quern.formats.spi.FileFormat;
import quern.formats.spi.FileOptions;
import quern.formats.spi.FileRequest;
import quern.formats.spi.FileSource;
import quern.formats.spi.OpenContext;
import quern.rdd.fs.FileStatus;

/** Parquet as a format. It keeps the footers and statistics of the files that were opened last. */
public final class ParquetFormat implements FileFormat {
  private static final int MOST_CACHED_CHUNKS = 500_000;
  private static final int MOST_CACHED_PROFILED_COLUMNS = 4_000;

  /** Fewer footers are read sooner than tasks are started for them. */
  private static final int FEWEST_PARALLEL_FOOTERS = 4;

  private static final String DATETIME_REBASE = "datetimeRebaseMode";
  private static final String INT96_REBASE = "int96RebaseMode";
  private static final List<String> OPTIONS =
      List.of(DATETIME_REBASE, INT96_REBASE, ParquetEncoder.COMPRESSION, ParquetEncoder.BLOCK_SIZE);

  private record Opened(List<FileStatus> files, RebaseOptions rebase) {}

  // A changed file has another status, so its old entries are never found again and age out.
  private final BoundedCache<FileStatus, ParquetFile> footers =
      new BoundedCache<>(MOST_CACHED_CHUNKS, ParquetFile::weight);
  private final BoundedCache<Opened, List<TableProfile>> profiles =
      new BoundedCache<>(
          MOST_CACHED_PROFILED_COLUMNS,
          tables -> tables.stream().mapToLong(TableProfile::weight).sum());

  @Override
  public List<FileSource> open(FileRequest request) {
    for (String name : unknown(request.options())) {
      request.context().warn("Parquet has no option `" + name + "`, so it is ignored");
    }
    return profiles
        .get(
            new Opened(request.files(), rebaseOptions(request.options())),
            opened -> profile(opened, request.context()))
        .stream()
        .<FileSource>map(
            profile -> new ParquetTable(request.name(), profile, profile.files().schema()))
        .toList();
  }

  @Override
  public FileEncoder encoder(String format, StructType schema, FileOptions options) {
    List<String> unknown = unknown(options);
    if (!unknown.isEmpty()) {
      throw new QuernException(
              ErrorCode.INVALID_ARGUMENT, "Parquet has no option `" + unknown.get(0) + "`")
          .withHint(Suggestions.didYouMean(unknown.get(0), OPTIONS));
    }
    return new ParquetEncoder(schema, options);
  }

  private List<TableProfile> profile(Opened opened, OpenContext context) {
    List<ParquetFile> files =
        opened.files().size() < FEWEST_PARALLEL_FOOTERS
            ? opened.files().stream().map(this::footer).toList()
            : context.map(opened.files(), (file, task) -> footer(file));
    return FileSet.bySchema(files, opened.rebase()).stream().map(TableProfile::new).toList();
  }

  private ParquetFile footer(FileStatus file) {
    return footers.get(file, ParquetFile::read);
  }

  private static RebaseOptions rebaseOptions(FileOptions options) {
    return new RebaseOptions(
        mode(options, DATETIME_REBASE), mode(options, INT96_REBASE), options.zone());
  }

  private static RebaseOptions.Mode mode(FileOptions options, String name) {
    String text = Objects.requireNonNullElse(options.text(name), "CORRECTED");
    return Arrays.stream(RebaseOptions.Mode.values())
        .filter(mode -> mode.name().equalsIgnoreCase(text))
        .findFirst()
        .orElseThrow(() -> options.invalid(name, "Give CORRECTED, LEGACY or EXCEPTION."));
  }

  /** A table's options serve both its reads and its writes. */
  private static List<String> unknown(FileOptions options) {
    return options.without(OPTIONS).values().keySet().stream().sorted().toList();
  }
}
