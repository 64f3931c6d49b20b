package quern.formats.parquet;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import quern.execution.type.StructType;
import quern.formats.parquet.metadata.Group;
import quern.formats.parquet.metadata.ParquetFile;
import quern.formats.parquet.metadata.ParquetFile.RowGroup;
import quern.formats.parquet.metadata.RebaseOptions;
import quern.formats.parquet.metadata.SchemaNode;
import quern.rdd.fs.FileStatus;

/** The row groups of some files whose columns have the same names and types, in the same order. */
final class FileSet implements Serializable {
  private static final long serialVersionUID = 1L;

  private final StructType schema;
  private final List<FileStatus> files = new ArrayList<>();
  private final List<Segment> segments = new ArrayList<>();
  private final Map<String, List<Segment>> byPath = new HashMap<>();

  /** The columns of the last file, which the next shares if it stores them in the same way. */
  private List<SchemaNode> lastColumns = List.of();

  private FileSet(StructType schema) {
    this.schema = schema;
  }

  static Collection<FileSet> bySchema(List<ParquetFile> files, RebaseOptions rebase) {
    Map<StructType, FileSet> sets = new LinkedHashMap<>();
    for (ParquetFile file : files) {
      sets.computeIfAbsent(Group.structOf(file.columns()), FileSet::new)
          .add(file, rebase.columnsOf(file));
    }
    return sets.values();
  }

  StructType schema() {
    return schema;
  }

  List<FileStatus> files() {
    return files;
  }

  List<Segment> segments() {
    return segments;
  }

  List<Segment> segmentsOf(FileStatus file) {
    return requireNonNull(byPath.get(file.path()));
  }

  /** Whether both are the same versions of the same files, read in the same way. */
  boolean isSameAs(FileSet other) {
    return files.equals(other.files)
        && IntStream.range(0, segments.size())
            .allMatch(i -> segments.get(i).columns().equals(other.segments.get(i).columns()));
  }

  private void add(ParquetFile file, List<SchemaNode> columns) {
    lastColumns = columns.equals(lastColumns) ? lastColumns : columns;
    List<Segment> own = new ArrayList<>();
    for (RowGroup group : file.rowGroups()) {
      own.add(new Segment(file.status(), lastColumns, group, 0, group.rows()));
    }
    files.add(file.status());
    segments.addAll(own);
    byPath.put(file.status().path(), own);
  }
}
