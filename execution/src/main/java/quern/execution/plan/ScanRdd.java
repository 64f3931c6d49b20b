package quern.execution.plan;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import quern.execution.QueryContext;
import quern.execution.source.TableSource;
import quern.execution.vector.Batch;
import quern.rdd.CloseableIterator;
import quern.rdd.Partition;
import quern.rdd.Partitioner;
import quern.rdd.Rdd;
import quern.rdd.RddContext;
import quern.rdd.TaskContext;

/** A partition for each split of a table, and one empty partition if it has none. */
final class ScanRdd extends Rdd<Batch> {
  private static final long serialVersionUID = 1L;

  private final ScanStep scan;
  private final @Nullable Partitioner partitioner;
  private final QueryContext query;
  private final List<Partition> partitions;

  private record SplitPartition(int index, TableSource.Split split) implements Partition {}

  ScanRdd(
      ScanStep scan, @Nullable Partitioner partitioner, RddContext context, QueryContext query) {
    super(context, List.of());
    this.scan = scan;
    this.partitioner = partitioner;
    this.query = query;
    List<TableSource.Split> splits = scan.source().splits(scan.request(), context.threads());
    this.partitions =
        splits.isEmpty()
            ? Partition.range(1)
            : IntStream.range(0, splits.size())
                .<Partition>mapToObj(i -> new SplitPartition(i, splits.get(i)))
                .toList();
  }

  @Override
  public List<Partition> partitions() {
    return partitions;
  }

  @Override
  public Optional<Partitioner> partitioner() {
    return Optional.ofNullable(partitioner);
  }

  @Override
  public List<String> preferredLocations(Partition partition) {
    return partition instanceof SplitPartition part ? part.split().hosts() : List.of();
  }

  @Override
  protected CloseableIterator<Batch> compute(Partition partition, TaskContext task) {
    return partition instanceof SplitPartition part
        ? scan.source().read(part.split(), scan.request(), query.open(task))
        : CloseableIterator.empty();
  }
}
