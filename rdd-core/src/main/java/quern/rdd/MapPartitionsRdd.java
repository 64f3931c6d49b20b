package quern.rdd;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Transforms each partition of its parent. */
public final class MapPartitionsRdd<T, U> extends Rdd<U> {
  private static final long serialVersionUID = 1L;

  private final IndexedFunction<T, U> function;
  private final List<Partition> partitions;
  private final @Nullable Partitioner partitioner;

  /** Transforms the partition at {@code index}. The iterator that it returns closes its input. */
  @FunctionalInterface
  public interface IndexedFunction<T, U> extends Serializable {
    CloseableIterator<U> apply(TaskContext task, int index, CloseableIterator<T> elements);
  }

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
    this(parent, (task, index, elements) -> function.apply(task, elements), partitioner);
  }

  /** For a function that needs the index of its partition. */
  public MapPartitionsRdd(
      Rdd<T> parent, IndexedFunction<T, U> function, @Nullable Partitioner partitioner) {
    super(parent);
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
    CloseableIterator<T> input = this.<T>parent(0).iterator(partition, task);
    try {
      return function.apply(task, partition.index(), input);
    } catch (RuntimeException | Error e) {
      input.close();
      throw e;
    }
  }
}
