package quern.formats.parquet;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.formats.parquet.metadata.Column;
import quern.formats.parquet.metadata.ParquetFile;
import quern.formats.parquet.metadata.ParquetFile.RowGroup;
import quern.rdd.fs.FileStatus;

/**
 * The row groups of some files, whose columns are matched by name to those of the first file.
 *
 * @param columns those of the first file
 */
record FileSet(List<FileStatus> files, List<Column> columns, List<Segment> segments)
    implements Serializable {
  static FileSet of(List<ParquetFile> files) {
    ParquetFile first = files.get(0);
    List<Segment> segments = new ArrayList<>();
    for (ParquetFile file : files) {
      List<Column> columns =
          file.columns().equals(first.columns()) ? first.columns() : match(file, first);
      for (RowGroup group : file.rowGroups()) {
        segments.add(new Segment(file.status(), columns, group, 0, group.rows()));
      }
    }
    return new FileSet(files.stream().map(ParquetFile::status).toList(), first.columns(), segments);
  }

  long rows() {
    return Segment.rows(segments);
  }

  private static List<Column> match(ParquetFile file, ParquetFile first) {
    List<Column> unmatched = new ArrayList<>(file.columns());
    List<Column> matched = new ArrayList<>();
    for (Column wanted : first.columns()) {
      Column found =
          unmatched.stream()
              .filter(column -> column.name().equalsIgnoreCase(wanted.name()))
              .findFirst()
              .orElseThrow(
                  () -> mismatch(file, first, "it lacks the column `" + wanted.name() + "`"));
      if (!found.type().equals(wanted.type())) {
        throw mismatch(
            file,
            first,
            "its column `" + found.name() + "` is " + found.type() + ", not " + wanted.type());
      }
      unmatched.remove(found);
      matched.add(found);
    }
    if (!unmatched.isEmpty()) {
      throw mismatch(file, first, "it has the extra column `" + unmatched.get(0).name() + "`");
    }
    return matched;
  }

  private static QuernException mismatch(ParquetFile file, ParquetFile first, String reason) {
    return new QuernException(
            ErrorCode.INCOMPATIBLE_FILE_SCHEMA,
            file.status().path() + " does not match " + first.status().path() + ": " + reason)
        .withHint("Read the files apart, and combine them with UNION ALL.");
  }
}
