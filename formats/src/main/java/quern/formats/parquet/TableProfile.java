package quern.formats.parquet;

import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import quern.execution.ExecContext;
import quern.execution.expr.Expr;
import quern.execution.source.ColumnStatistics;
import quern.execution.source.TableStatistics;
import quern.execution.type.Binary;
import quern.execution.type.DataType;
import quern.execution.type.Primitive;
import quern.execution.vector.Batch;
import quern.execution.vector.Vector;
import quern.formats.parquet.metadata.Bounds;
import quern.rdd.fs.FileStatus;

/** What footers and a sample say of one version of a table. Each fact is worked out on demand. */
final class TableProfile implements Serializable {
  private static final long serialVersionUID = 1L;

  /** A chunk whose values repeat this often has seen nearly all that its column has. */
  private static final int SATURATING_REPEATS = 8;

  private final FileSet files;
  private final long rows;
  private final transient Sample sample;
  private final transient Map<FileStatus, List<Segment>> segmentsByFile;
  private final transient Map<Integer, ColumnStatistics> described = new ConcurrentHashMap<>();

  TableProfile(FileSet files) {
    this.files = files;
    this.rows = files.rows();
    this.sample = new Sample(files.segments());
    this.segmentsByFile = files.segments().stream().collect(Collectors.groupingBy(Segment::file));
  }

  List<Segment> segmentsOf(List<FileStatus> some) {
    return some.stream()
        .flatMap(file -> segmentsByFile.getOrDefault(file, List.of()).stream())
        .toList();
  }

  FileSet files() {
    return files;
  }

  /** The columns that it may sample, and as many again for each thousand row groups it holds. */
  long weight() {
    return (files.columns().size() + 1L) * (1 + files.segments().size() / 1000);
  }

  TableStatistics statistics() {
    return new TableStatistics(rows, new Columns(this));
  }

  /** Never 0, as a sample cannot tell a rare value from none. */
  OptionalDouble selectivity(List<Expr> filters, ExecContext context) {
    if (filters.isEmpty() || !sample.represents(rows)) {
      return OptionalDouble.empty();
    }
    Expr predicate = FilterChain.conjunction(filters);
    List<Integer> columns = predicate.columns().stream().boxed().toList();
    if (columns.isEmpty()
        || isClustered(predicate)
        || !columns.stream().allMatch(column -> sample.column(column).isPresent())) {
      return OptionalDouble.empty();
    }
    Vector[] vectors =
        columns.stream().map(column -> sample.column(column).orElseThrow()).toArray(Vector[]::new);
    int count = vectors[0].length();
    try (Batch values = new Batch(count, vectors).retain();
        ValueTest test = ValueTest.of(predicate, columns, context)) {
      return OptionalDouble.of(Math.max(0.5, test.select(values, new int[count])) / count);
    }
  }

  /** Whether the predicate tells row groups apart, so that two cannot speak for the rest. */
  private boolean isClustered(Expr predicate) {
    return files.segments().size() > 2
        && files.segments().stream()
            .anyMatch(segment -> new SegmentJudge(segment).rejectsAll(predicate));
  }

  private ColumnStatistics describe(int column) {
    DataType type = files.columns().get(column).type();
    if (files.columns().get(column).refusal() != null) {
      return ColumnStatistics.unknown(type);
    }
    Bounds bounds = bounds(column);
    long nulls = 0;
    for (Segment segment : files.segments()) {
      nulls =
          nulls < 0 || segment.nulls(column) < 0
              ? ColumnStatistics.UNKNOWN
              : nulls + segment.nulls(column);
    }
    return new ColumnStatistics(
        bounds == null ? null : asValue(bounds.min(), type),
        bounds == null ? null : asValue(bounds.max(), type),
        nulls,
        distinct(column, bounds),
        type.layout().isFixedWidth() ? type.layout().width() : averageBytes(column));
  }

  private @Nullable Bounds bounds(int column) {
    Bounds all = null;
    for (Segment segment : files.segments()) {
      Bounds bounds = segment.bounds(column);
      if (bounds != null) {
        all = all == null ? bounds : all.union(bounds);
      } else if (segment.nulls(column) != segment.rows()) {
        return null;
      }
    }
    return all;
  }

  private static Object asValue(Object bound, DataType type) {
    return type == Primitive.STRING
        ? new String(((Binary) bound).bytes(), StandardCharsets.UTF_8)
        : bound;
  }

  private long distinct(int column, @Nullable Bounds bounds) {
    long distinct = recordedDistinct(column);
    if (distinct < 0 && sample.represents(rows)) {
      distinct =
          sample
              .column(column)
              .map(values -> DistinctEstimator.estimate(values, rows))
              .orElse(distinct);
    }
    if (bounds != null && bounds.min() instanceof Long min) {
      long range = (Long) bounds.max() - min + 1;
      if (range > 0 && range <= (distinct < 0 ? rows : distinct)) {
        return range;
      }
    }
    return distinct;
  }

  /** From the writer's counts for each chunk, where those are enough to tell. */
  private long recordedDistinct(int column) {
    long most = 0;
    long sum = 0;
    boolean saturated = false;
    boolean ascending = true;
    Bounds previous = null;
    for (Segment segment : files.segments()) {
      long distinct = segment.chunk(column).statistics().distinct();
      Bounds bounds = segment.bounds(column);
      if (distinct <= 0 || bounds == null) {
        return ColumnStatistics.UNKNOWN;
      }
      if (distinct > most) {
        most = distinct;
        saturated = distinct * SATURATING_REPEATS <= segment.rows();
      }
      if (previous != null) {
        int order = Bounds.compare(previous.max(), bounds.min());
        ascending &= order <= 0;
        sum -= order == 0 ? 1 : 0;
      }
      sum += distinct;
      previous = bounds;
    }
    if (ascending) {
      return sum;
    }
    return saturated ? most : ColumnStatistics.UNKNOWN;
  }

  /** By the size of the pages, so that a column with a dictionary counts as little but its ids. */
  private double averageBytes(int column) {
    double bytes = 0;
    for (Segment segment : files.segments()) {
      bytes += (double) segment.chunk(column).uncompressedBytes();
    }
    return Math.max(Long.BYTES, bytes / (double) Math.max(1, rows));
  }

  private Object readResolve() {
    return new TableProfile(files);
  }

  /** Describes a column when it is first asked for, since that may read a sample of it. */
  private static final class Columns extends AbstractList<ColumnStatistics>
      implements Serializable {
    private static final long serialVersionUID = 1L;

    private final TableProfile profile;

    Columns(TableProfile profile) {
      this.profile = profile;
    }

    @Override
    public ColumnStatistics get(int column) {
      return profile.described.computeIfAbsent(column, profile::describe);
    }

    @Override
    public int size() {
      return profile.files.columns().size();
    }
  }
}
