package quern.rdd;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import quern.error.ErrorCode;
import quern.error.QuernException;

/** Combines the partitions of equal index of two parents, as a join without a shuffle does. */
public final class ZippedPartitionsRdd<A, B, U> extends Rdd<U> {
  private static final long serialVersionUID = 1L;

  private final Zipper<A, B, U> zipper;
  private final @Nullable Partitioner partitioner;
  private final List<Partition> partitions;

  /** Combines two partitions. The iterator that it returns closes both. */
  @FunctionalInterface
  public interface Zipper<A, B, U> extends Serializable {
    CloseableIterator<U> apply(
        TaskContext task, CloseableIterator<A> left, CloseableIterator<B> right);
  }

  /** {@code partitioner} is the one that the caller knows the result to have, if any. */
  public ZippedPartitionsRdd(
      Rdd<A> left, Rdd<B> right, Zipper<A, B, U> zipper, @Nullable Partitioner partitioner) {
    super(left.context(), List.of(new OneToOneDependency<>(left), new OneToOneDependency<>(right)));
    if (left.getNumPartitions() != right.getNumPartitions()) {
      throw new QuernException(
              ErrorCode.INVALID_ARGUMENT,
              "Cannot zip an RDD of "
                  + left.getNumPartitions()
                  + " partitions with one of "
                  + right.getNumPartitions())
          .withHint("Repartition one of them.");
    }
    this.zipper = zipper;
    this.partitioner = partitioner;
    this.partitions = Partition.range(left.getNumPartitions());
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
    CloseableIterator<A> first = this.<A>parent(0).iterator(partition.index(), task);
    CloseableIterator<B> second = CloseableIterator.empty();
    try {
      second = this.<B>parent(1).iterator(partition.index(), task);
      return zipper.apply(task, first, second);
    } catch (RuntimeException | Error e) {
      first.close();
      second.close();
      throw e;
    }
  }
}
