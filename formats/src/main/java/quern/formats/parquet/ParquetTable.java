package quern.formats.parquet;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;
import quern.execution.ExecContext;
import quern.execution.expr.Expr;
import quern.execution.source.ScanRequest;
import quern.execution.source.TableStatistics;
import quern.execution.type.Field;
import quern.execution.type.StructType;
import quern.execution.vector.Batch;
import quern.formats.spi.FileSource;
import quern.rdd.CloseableIterator;
import quern.rdd.fs.FileStatus;

/** One version of some Parquet files, as a table. */
final class ParquetTable implements FileSource {
  private static final long serialVersionUID = 1L;

  private final String name;
  private final TableProfile profile;
  private final StructType schema;

  /** The segments that one task reads, in order. */
  record Segments(List<Segment> list) implements Split {}

  ParquetTable(String name, TableProfile profile) {
    this.name = name;
    this.profile = profile;
    this.schema =
        new StructType(
            profile.files().columns().stream()
                .map(column -> new Field(column.name(), column.type()))
                .toList());
  }

  @Override
  public StructType schema() {
    return schema;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public TableStatistics statistics() {
    return profile.statistics();
  }

  @Override
  public OptionalDouble selectivity(List<Expr> filters, ExecContext context) {
    return profile.selectivity(filters, context);
  }

  @Override
  public List<FileStatus> files() {
    return profile.files().files();
  }

  @Override
  public List<Split> splits(List<FileStatus> some, ScanRequest request, int threads) {
    BitSet columns = ParquetScan.columnsRead(request);
    List<Segment> wanted = new ArrayList<>();
    for (Segment segment : profile.segmentsOf(some)) {
      columns.stream().forEach(segment::requireReadable);
      if (new SegmentJudge(segment).mayHaveRowsFor(request)) {
        wanted.add(segment);
      }
    }
    return SplitPlanner.plan(wanted, threads).stream().<Split>map(Segments::new).toList();
  }

  @Override
  public CloseableIterator<Batch> read(Split split, ScanRequest request, ExecContext context) {
    return new ParquetScan(((Segments) split).list(), schema, request, context);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ParquetTable table
        && profile.files().files().equals(table.profile.files().files());
  }

  @Override
  public int hashCode() {
    return profile.files().files().get(0).hashCode();
  }

  @Override
  public String toString() {
    return name;
  }
}
