package quern.formats;

import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.execution.ExecContext;
import quern.execution.function.time.Zone;
import quern.execution.type.StructType;
import quern.formats.layout.TableOptions;
import quern.formats.spi.FileEncoder;
import quern.formats.spi.FileFormat;
import quern.formats.spi.FileOptions;
import quern.formats.spi.OpenContext;
import quern.formats.table.DataFile;
import quern.formats.table.DataFiles;
import quern.formats.table.FileTable;
import quern.formats.table.TableOpener;
import quern.formats.table.TableSpec;
import quern.formats.write.Encoding;
import quern.formats.write.Output;
import quern.formats.write.WriteSpec;
import quern.rdd.fs.Codecs;
import quern.rdd.fs.FileSystem;

/**
 * Opens files as tables, and places to write to. An instance keeps the metadata of files that it
 * has seen, and is thread-safe.
 */
public final class Formats {
  private static final String TIME_ZONE = "timeZone";

  private final Map<FormatKind, FileFormat> loaded = new ConcurrentHashMap<>();

  /** The usual name of a format, or an error if there is no such format. */
  public static String nameOf(String format) {
    return FormatKind.named(format).label();
  }

  /** The format that the ending of a path stands for, if any. */
  public static @Nullable String ofPath(String path) {
    FormatKind kind = FormatKind.ofFile(path);
    return kind == null ? null : kind.label();
  }

  /** The files as they are now, so a query opens its tables anew. */
  public FileTable open(TableSpec spec, OpenContext context) {
    FileOptions options = options(spec.options(), context.caller());
    List<DataFile> files = DataFiles.find(spec, options, context);
    FormatKind kind = spec.format() == null ? byEnding(files) : FormatKind.named(spec.format());
    return new TableOpener(spec, options.without(kind.idleOptions()), context)
        .open(files, kind.label(), format(kind));
  }

  /** Starts a write, once the writer before has ended. The caller closes it. */
  public Output write(WriteSpec spec, ExecContext context) {
    FileOptions options = options(spec.options(), context);
    FormatKind kind =
        spec.format() == null
            ? Objects.requireNonNullElse(FormatKind.ofFile(spec.path()), FormatKind.PARQUET)
            : FormatKind.named(spec.format());
    Encoding encoding =
        new Encoding() {
          @Override
          public FileEncoder encoder(StructType schema, FileOptions own) {
            if (kind != FormatKind.PARQUET && Codecs.isUnsupported(spec.path())) {
              throw QuernException.unsupported("The compression that '" + spec.path() + "' names")
                  .withHint("End the name in .gz, or leave the compression out.");
            }
            return format(kind)
                .encoder(
                    kind.label(),
                    schema,
                    own.without(TableOptions.ALL).without(kind.idleOptions()));
          }

          @Override
          public boolean isOwn(String fileName) {
            return FormatKind.ofFile(fileName) == kind;
          }

          @Override
          public boolean isOther(String fileName) {
            return FormatKind.ofFile(fileName) != null && !isOwn(fileName);
          }
        };
    return Output.begin(spec, options, encoding, context.task().cancellation());
  }

  private FileFormat format(FormatKind kind) {
    return loaded.computeIfAbsent(kind, FormatKind::load);
  }

  private static FileOptions options(Map<String, String> given, ExecContext context) {
    FileOptions all = new FileOptions(given, context.settings().zone());
    String name = all.text(TIME_ZONE);
    ZoneId zone = name == null ? all.zone() : Zone.parse(name);
    if (zone == null) {
      throw all.invalid(TIME_ZONE, "Give a region, or an offset such as +02:00.");
    }
    return new FileOptions(all.values(), zone)
        .without(given.keySet().stream().filter(FileSystem::isOption).toList())
        .without(List.of(TIME_ZONE));
  }

  /** Files without a known ending go with the rest, or are Parquet. */
  private static FormatKind byEnding(List<DataFile> files) {
    Map<FormatKind, String> examples = new TreeMap<>();
    for (DataFile file : files) {
      FormatKind kind = FormatKind.ofFile(file.status().name());
      if (kind != null) {
        examples.putIfAbsent(kind, file.status().path());
      }
    }
    if (examples.size() > 1) {
      throw new QuernException(
              ErrorCode.INCOMPATIBLE_FILE_SCHEMA,
              "The files are of several formats, such as "
                  + String.join(" and ", examples.values()))
          .withHint("Choose some with a glob, such as '*.parquet'.");
    }
    return examples.keySet().stream().findFirst().orElse(FormatKind.PARQUET);
  }
}
