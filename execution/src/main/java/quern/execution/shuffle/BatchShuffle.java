package quern.execution.shuffle;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import quern.execution.ExecContext;
import quern.execution.QueryContext;
import quern.execution.type.DataType;
import quern.execution.vector.Batch;
import quern.rdd.CloseableIterator;
import quern.rdd.MapPartitionsRdd;
import quern.rdd.Pair;
import quern.rdd.PartitionFunction;
import quern.rdd.Partitioner;
import quern.rdd.Rdd;
import quern.rdd.ShuffleDependency;
import quern.rdd.ShuffledRdd;

/** Makes the dependencies by which batches cross from one stage to the next. */
public final class BatchShuffle {
  private BatchShuffle() {}

  /** Sends each row to the partition that {@code router} picks. */
  public static ShuffleDependency<Integer, Batch> scatter(
      Rdd<Batch> input,
      List<DataType> types,
      BatchPartitioner partitioner,
      Router router,
      QueryContext query) {
    int partitions = partitioner.numPartitions();
    return of(
        input,
        (task, batches) -> new Scatter(batches, types, router, partitions, query.open(task)),
        partitioner,
        query);
  }

  /** Sends all rows to one partition, which gets them in the order of the input's partitions. */
  public static ShuffleDependency<Integer, Batch> gather(
      Rdd<Batch> input, List<DataType> types, QueryContext query) {
    return of(
        input,
        (task, batches) -> sendTo(0, batches, types, query.open(task)),
        new BatchPartitioner(1, List.of()),
        query);
  }

  /** Keeps each partition as it is, to be measured and read any number of times. */
  public static ShuffleDependency<Integer, Batch> keep(
      Rdd<Batch> input, List<DataType> types, QueryContext query) {
    return of(
        input,
        (task, batches) -> sendTo(task.partitionIndex(), batches, types, query.open(task)),
        new BatchPartitioner(input.getNumPartitions(), List.of()),
        query);
  }

  /** A shuffle of the pairs that {@code writer} makes of each partition. The query drops it. */
  public static ShuffleDependency<Integer, Batch> of(
      Rdd<Batch> input,
      PartitionFunction<Batch, CloseableIterator<Pair<Integer, Batch>>> writer,
      BatchPartitioner partitioner,
      QueryContext query) {
    Rdd<Pair<Integer, Batch>> routed =
        new MapPartitionsRdd<>(input, writer, false).setName("Route");
    ShuffleDependency<Integer, Batch> shuffle =
        new ShuffleDependency<>(routed, partitioner, new BatchSerializer(query));
    query.onClose(() -> input.context().dropShuffle(shuffle));
    return shuffle;
  }

  /** Reads a shuffle as {@code partitions} partitions, a number that divides its own. */
  public static Rdd<Batch> read(
      ShuffleDependency<Integer, Batch> shuffle,
      int partitions,
      @Nullable Partitioner partitioner) {
    int merged = shuffle.partitioner().numPartitions() / partitions;
    int[] boundaries = IntStream.rangeClosed(0, partitions).map(i -> i * merged).toArray();
    return new MapPartitionsRdd<>(
            new ShuffledRdd<>(shuffle, boundaries),
            (task, pairs) -> pairs.map(Pair::value),
            partitioner)
        .setName("Read");
  }

  /** Sends all of {@code batches} to one partition. */
  public static CloseableIterator<Pair<Integer, Batch>> sendTo(
      int partition, CloseableIterator<Batch> batches, List<DataType> types, ExecContext context) {
    return new CompactOperator(batches, types, context).map(batch -> new Pair<>(partition, batch));
  }
}
