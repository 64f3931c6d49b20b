package quern.planner.session;

import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.execution.ExecContext;
import quern.execution.memory.Allocator;
import quern.execution.rowwise.FilterOperator;
import quern.execution.source.RowRange;
import quern.execution.source.ScanRequest;
import quern.execution.source.TableSource;
import quern.execution.source.TableStatistics;
import quern.execution.spill.Shelf;
import quern.execution.type.StructType;
import quern.execution.vector.Batch;
import quern.rdd.CloseableIterator;

/** The rows that a {@link StoredTable} had at one time. It borrows their batches. */
@SuppressWarnings("serial") // Its rows live in this process, so a plan that reads it stays here.
final class MemoryTable implements TableSource {

  private final String name;
  private final StructType schema;
  private final List<Shelf.Item> batches;
  private final Allocator allocator;
  private @Nullable TableStatistics statistics;

  /** {@code allocator} serves to read batches from disk for the statistics. */
  MemoryTable(String name, StructType schema, List<Shelf.Item> batches, Allocator allocator) {
    this.allocator = allocator;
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
      long rows = batches.stream().mapToLong(Shelf.Item::rows).sum();
      List<ColumnSample> samples =
          schema.childTypes().stream().map(type -> new ColumnSample(type, rows)).toList();
      for (Shelf.Item item : batches) {
        try (Batch batch = item.open(allocator)) {
          for (int column = 0; column < batch.width(); column++) {
            samples.get(column).add(batch.column(column));
          }
        }
      }
      statistics =
          new TableStatistics(rows, samples.stream().map(ColumnSample::statistics).toList());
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
    List<Shelf.Item> part = batches.subList((int) range.from(), (int) range.to());
    return FilterOperator.scan(
        CloseableIterator.of(part.iterator()).map(item -> item.open(context.allocator())),
        request,
        context);
  }
}
