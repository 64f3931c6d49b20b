package quern.formats;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quern.error.QuernException;
import quern.error.Suggestions;
import quern.formats.csv.CsvFormat;
import quern.formats.json.JsonFormat;
import quern.formats.lines.LinesFormat;
import quern.formats.parquet.ParquetFormat;
import quern.formats.spi.FileFormat;

/** The formats by the names and endings that users know them by. */
enum FormatKind {
  PARQUET("parquet", "parq", "pq"),
  CSV("csv"),
  TSV("tsv", "tab"),
  JSON("json", "jsonl", "ndjson"),
  TEXT("txt");

  private static final Pattern COMPRESSED =
      Pattern.compile("\\.(gz|gzip|zst|bz2|deflate|snappy|lz4)$");

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> endings;

  FormatKind(String... endings) {
    this.endings = List.of(endings);
  }

  static FormatKind named(String name) {
    String key = name.toLowerCase(Locale.ROOT);
    for (FormatKind kind : values()) {
      if (kind.label().equals(key) || kind.endings.contains(key)) {
        return kind;
      }
    }
    throw QuernException.unsupported("The file format '" + name + "'")
        .withHint(Suggestions.didYouMean(key, Stream.of(values()).map(FormatKind::label).toList()));
  }

  /** What the ending of a file's name stands for, if anything. */
  static @Nullable FormatKind ofFile(String name) {
    String plain = COMPRESSED.matcher(name.toLowerCase(Locale.ROOT)).replaceFirst("");
    int dot = plain.lastIndexOf('.');
    String ending = dot < 0 ? "" : plain.substring(dot + 1);
    for (FormatKind kind : values()) {
      if (kind.endings.contains(ending)) {
        return kind;
      }
    }
    return null;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Options of CSV that programs for Spark give to any format, and that change nothing here. */
  List<String> idleOptions() {
    return this == CSV || this == TSV ? List.of() : List.of("header", "inferSchema");
  }

  FileFormat load() {
    return switch (this) {
      case PARQUET -> new ParquetFormat();
      case CSV, TSV -> new CsvFormat();
      case JSON -> new JsonFormat();
      case TEXT -> new LinesFormat();
    };
  }
}
