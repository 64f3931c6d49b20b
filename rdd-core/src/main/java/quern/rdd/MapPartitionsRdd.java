package quern.rdd;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Transforms each partition of its parent. */
public final class MapPartitionsRdd<T, U> extends Rdd<U> {
  private static final long serialVersionUID = 1L;

  private final Rdd<T> parent;
  private final PartitionFunction<T, CloseableIterator<U>> function;
  private final List<Partition> partitions;
  private final @Nullable Partitioner partitioner;

  /**
   * Keeps the parent's partitioner if {@code preservesPartitioning} says that no key changes. The
   * iterator that {@code function} returns closes the one it was given.
   */
  public MapPartitionsRdd(
      Rdd<T> parent,
      PartitionFunction<T, CloseableIterator<U>> function,
      boolean preservesPartitioning) {
    this(parent, function, preservesPartitioning ? parent.partitioner().orElse(null) : null);
  }

  /** With the partitioner that the caller knows the result to have. */
  public MapPartitionsRdd(
      Rdd<T> parent,
      PartitionFunction<T, CloseableIterator<U>> function,
      @Nullable Partitioner partitioner) {
    super(parent.context(), List.of(new OneToOneDependency<>(parent)));
    this.parent = parent;
    this.function = function;
    this.partitions = parent.partitions();
    this.partitioner = partitioner;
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
  protected CloseableIterator<U> compute(Partition partition, TaskContext task) {
    CloseableIterator<T> input = parent.iterator(partition, task);
    try {
      return function.apply(task, input);
    } catch (RuntimeException | Error e) {
      input.close();
      throw e;
    }
  }
}
