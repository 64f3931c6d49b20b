package quern.formats;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.error.Suggestions;
import quern.execution.source.TableSource;
import quern.execution.type.StructType;
import quern.formats.parquet.ParquetFormat;
import quern.rdd.fs.FileListing;
import quern.rdd.fs.FileStatus;

/**
 * Opens files as tables. An instance keeps the metadata of files it has seen, and is thread-safe.
 */
public final class Formats {
  private static final String PARQUET = "parquet";
  private static final List<String> TEXT_FORMATS = List.of("csv", "tsv", "json", "jsonl", "ndjson");

  /** Options that would change which rows a table has, and so must not be ignored. */
  private static final List<String> REFUSED_OPTIONS =
      List.of("pathglobfilter", "basepath", "modifiedafter", "modifiedbefore");

  private final ParquetFormat parquet = new ParquetFormat();

  /**
   * The files at {@code path} as they are now, so a query opens its tables anew.
   *
   * @param format its name, or null to go by the ending of the files' names
   * @param path a file, a folder or a glob
   */
  public TableSource open(@Nullable String format, String path, Map<String, String> options) {
    FileListing listing = FileListing.of(path);
    if (listing.files().isEmpty()) {
      throw new QuernException(
          ErrorCode.PATH_NOT_FOUND, "There are no data files at '" + path + "'");
    }
    String name =
        format == null ? byEnding(listing.files().get(0)) : format.toLowerCase(Locale.ROOT);
    if (!name.equals(PARQUET)) {
      throw QuernException.unsupported("The file format '" + name + "'")
          .withHint(Suggestions.didYouMean(name, List.of(PARQUET)));
    }
    for (String option : options.keySet()) {
      if (REFUSED_OPTIONS.contains(option.toLowerCase(Locale.ROOT))) {
        throw QuernException.unsupported("The option '" + option + "'");
      }
    }
    TableSource table = parquet.open(path, listing.files());
    refusePartitionFolders(listing, table.schema());
    return table;
  }

  private static String byEnding(FileStatus file) {
    String name = file.name().toLowerCase(Locale.ROOT);
    return TEXT_FORMATS.stream()
        .filter(ending -> name.endsWith("." + ending) || name.endsWith("." + ending + ".gz"))
        .findFirst()
        .orElse(PARQUET);
  }

  /** A folder named {@code key=value} stands for a column, which must not go missing unnoticed. */
  private static void refusePartitionFolders(FileListing listing, StructType schema) {
    for (FileStatus file : listing.files()) {
      for (String folder : file.path().substring(listing.root().path().length()).split("/", -1)) {
        String key = folder.substring(0, Math.max(0, folder.indexOf('=')));
        if (!key.isEmpty() && schema.names().stream().noneMatch(key::equalsIgnoreCase)) {
          throw QuernException.unsupported(
                  "The partition folder '" + folder + "' in " + listing.root().path())
              .withHint(
                  "Read each such folder by its own path, and add `" + key + "` in the query.");
        }
      }
    }
  }
}
