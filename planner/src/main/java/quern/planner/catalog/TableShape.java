package quern.planner.catalog;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import quern.execution.memory.Allocator;
import quern.execution.source.Buckets;
import quern.execution.type.StructType;
import quern.execution.vector.Batch;
import quern.execution.vector.Vector;

/**
 * What a table declares, wherever its rows are.
 *
 * @param partitionColumns outermost first
 * @param buckets how many there are, if there are {@code bucketColumns}
 */
public record TableShape(
    List<TableColumn> columns,
    List<String> partitionColumns,
    List<String> bucketColumns,
    int buckets)
    implements Serializable {
  /** Plain columns, without partitions or buckets. */
  public static TableShape of(StructType schema) {
    return new TableShape(
        schema.fields().stream().map(TableColumn::of).toList(), List.of(), List.of(), 0);
  }

  public StructType schema() {
    return TableColumn.schema(columns);
  }

  public @Nullable Buckets bucketing() {
    List<String> names = schema().names();
    return bucketColumns.isEmpty()
        ? null
        : new Buckets(bucketColumns.stream().map(names::indexOf).toList(), buckets);
  }

  /** The rows as the table stores them, or an error if it may not. */
  public Batch fit(Batch batch, Allocator allocator) {
    Vector[] fitted = new Vector[columns.size()];
    try {
      Arrays.setAll(fitted, i -> columns.get(i).fit(batch.column(i), allocator));
    } catch (RuntimeException e) {
      Arrays.stream(fitted).filter(Objects::nonNull).forEach(Vector::close);
      throw e;
    }
    return new Batch(batch.rows(), fitted);
  }
}
