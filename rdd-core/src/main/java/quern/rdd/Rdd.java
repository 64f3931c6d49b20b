package quern.rdd;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import quern.error.ErrorCode;
import quern.error.QuernException;

/**
 * A lazy, immutable, partitioned collection.
 *
 * <p>The scheduler needs five things of it: its {@link #partitions}, its {@link #dependencies}, how
 * to {@link #compute} a partition, and optionally its {@link #partitioner} and {@link
 * #preferredLocations}. A subclass reads a parent through {@link #iterator}. Computing a partition
 * again must give the same elements, since that is how lost ones are recovered.
 */
public abstract class Rdd<T> implements Serializable {
  /** The longest chain of narrow dependencies, each of which nests a few calls in a task. */
  public static final int MAX_NARROW_DEPTH = 20_000;

  private static final long serialVersionUID = 1L;

  private final transient @Nullable RddContext context;
  private final int id;
  private final List<Dependency<?>> dependencies;
  private final int narrowDepth;
  private @Nullable String name;
  private volatile StorageLevel storageLevel = StorageLevel.NONE;

  protected Rdd(RddContext context, List<Dependency<?>> dependencies) {
    this.context = context;
    this.id = context.newRddId();
    this.dependencies = List.copyOf(dependencies);
    this.narrowDepth = narrowDepth(dependencies);
  }

  /** The partitions, each at its index. Called often, so it should not compute them anew. */
  public abstract List<Partition> partitions();

  public final List<Dependency<?>> dependencies() {
    return dependencies;
  }

  protected final Dependency<?> dependency(int index) {
    return dependencies.get(index);
  }

  /** Opens the elements of one of {@link #partitions()}. */
  protected abstract CloseableIterator<T> compute(Partition partition, TaskContext task);

  /** How the keys are spread over the partitions, if that is known. */
  public Optional<Partitioner> partitioner() {
    return Optional.empty();
  }

  /** The hosts on which {@code partition} is cheapest to compute. */
  public List<String> preferredLocations(Partition partition) {
    return List.of();
  }

  /** Opens a partition for a task or a child RDD, which closes it. */
  public final CloseableIterator<T> iterator(Partition partition, TaskContext task) {
    task.checkCancelled();
    return storageLevel == StorageLevel.NONE
        ? compute(partition, task)
        : task.cache().read(this, partition.index(), task, () -> compute(partition, task));
  }

  /** The context that made this RDD. A copy that was sent to another JVM has none. */
  public final RddContext context() {
    if (context == null) {
      throw new QuernException(
          ErrorCode.INVALID_ARGUMENT, "A deserialized RDD can be computed, but cannot start a job");
    }
    return context;
  }

  /** Unique within the context. */
  public final int id() {
    return id;
  }

  public final StorageLevel getStorageLevel() {
    return storageLevel;
  }

  public final int getNumPartitions() {
    return partitions().size();
  }

  public final @Nullable String name() {
    return name;
  }

  /** Sets the label that {@link #toDebugString()} shows, and returns this RDD. */
  public final Rdd<T> setName(String label) {
    name = label;
    return this;
  }

  public final <U> Rdd<U> map(SerializableFunction<? super T, ? extends U> mapper) {
    return new MapPartitionsRdd<T, U>(this, (task, elements) -> elements.map(mapper), false);
  }

  public final Rdd<T> union(Rdd<T> other) {
    return new UnionRdd<>(context(), List.of(this, other));
  }

  /** Runs a job and returns all elements, in partition order. */
  public final List<T> collect() {
    List<T> all = new ArrayList<>();
    context()
        .runJob(this, (task, elements) -> elements.toList(), new Cancellation())
        .forEach(all::addAll);
    return all;
  }

  /** The lineage, an RDD a line, with partition counts and an indent at each shuffle. */
  public final String toDebugString() {
    return Lineage.describe(this);
  }

  @Override
  public String toString() {
    return getClass().getSimpleName() + "[" + id + "]" + (name == null ? "" : " " + name);
  }

  private static int narrowDepth(List<Dependency<?>> dependencies) {
    int depth = 0;
    for (Dependency<?> dependency : dependencies) {
      if (dependency instanceof NarrowDependency) {
        depth = Math.max(depth, dependency.rdd().narrowDepth + 1);
      }
    }
    if (depth > MAX_NARROW_DEPTH) {
      throw new QuernException(
              ErrorCode.LIMIT_EXCEEDED,
              "More than " + MAX_NARROW_DEPTH + " transformations are chained without a shuffle")
          .withHint("Merge some of them into one.");
    }
    return depth;
  }
}
