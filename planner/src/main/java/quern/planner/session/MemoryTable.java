package quern.planner.session;

import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import quern.execution.ExecContext;
import quern.execution.function.Coercion;
import quern.execution.rowwise.FilterOperator;
import quern.execution.source.ColumnStatistics;
import quern.execution.source.RowRange;
import quern.execution.source.ScanRequest;
import quern.execution.source.TableSource;
import quern.execution.source.TableStatistics;
import quern.execution.type.DataType;
import quern.execution.type.StructType;
import quern.execution.vector.Batch;
import quern.execution.vector.Vector;
import quern.execution.vector.Vectors;
import quern.rdd.CloseableIterator;

/** The rows that a {@link StoredTable} had at one time. It borrows their batches. */
@SuppressWarnings("serial") // Its rows live in this process, so a plan that reads it stays here.
final class MemoryTable implements TableSource {
  private static final int SAMPLED_ROWS = 1_024;

  private final String name;
  private final StructType schema;
  private final List<Batch> batches;
  private @Nullable TableStatistics statistics;

  MemoryTable(String name, StructType schema, List<Batch> batches) {
    this.name = name;
    this.schema = schema;
    this.batches = batches;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public StructType schema() {
    return schema;
  }

  @Override
  public synchronized TableStatistics statistics() {
    if (statistics == null) {
      long rows = batches.stream().mapToLong(Batch::rows).sum();
      statistics =
          new TableStatistics(
              rows,
              IntStream.range(0, schema.size())
                  .mapToObj(column -> statistics(column, rows))
                  .toList());
    }
    return statistics;
  }

  /** A split's range counts batches. */
  @Override
  public List<Split> splits(ScanRequest request, int threads) {
    return RowRange.cut(batches.size(), threads, 1);
  }

  @Override
  public CloseableIterator<Batch> read(Split split, ScanRequest request, ExecContext context) {
    RowRange range = (RowRange) split;
    List<Batch> part = batches.subList((int) range.from(), (int) range.to());
    return FilterOperator.scan(
        CloseableIterator.of(part.iterator()).map(Batch::retain), request, context);
  }

  private ColumnStatistics statistics(int column, long rows) {
    DataType type = schema.field(column).type();
    double averageBytes = ColumnStatistics.unknown(type).averageBytes();
    long nulls = countNulls(column);
    if (nulls == rows || Coercion.isNested(type) || !Coercion.isOrderable(type)) {
      return new ColumnStatistics(null, null, nulls, ColumnStatistics.UNKNOWN, averageBytes);
    }
    SortedMap<Object, Integer> sample = sample(column, rows);
    double sampled = Math.max(sample.values().stream().mapToInt(Integer::intValue).sum(), 1);
    // Values that were seen only once stand for those that the sample missed.
    double once = Collections.frequency(sample.values(), 1);
    long distinct = sample.size() + (long) (once * once / sampled * ((rows - nulls) / sampled - 1));
    return sample.isEmpty()
        ? new ColumnStatistics(null, null, nulls, ColumnStatistics.UNKNOWN, averageBytes)
        : new ColumnStatistics(sample.firstKey(), sample.lastKey(), nulls, distinct, averageBytes);
  }

  private long countNulls(int column) {
    long nulls = 0;
    for (Batch batch : batches) {
      Vector values = batch.column(column);
      for (int row = 0; values.mayHaveNulls() && row < batch.rows(); row++) {
        nulls += values.isNull(row) ? 1 : 0;
      }
    }
    return nulls;
  }

  /** How often each value occurs among evenly spaced rows. */
  private SortedMap<Object, Integer> sample(int column, long rows) {
    SortedMap<Object, Integer> counts = new TreeMap<>();
    long step = rows / SAMPLED_ROWS | 1;
    long row = 0;
    for (Batch batch : batches) {
      for (; row < batch.rows(); row += step) {
        Object value = Vectors.get(batch.column(column), (int) row);
        if (value != null) {
          counts.merge(value, 1, Integer::sum);
        }
      }
      row -= batch.rows();
    }
    return counts;
  }
}
