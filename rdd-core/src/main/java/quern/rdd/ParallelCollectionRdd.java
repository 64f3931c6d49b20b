package quern.rdd;

import java.util.ArrayList;
import java.util.List;

/** A list in memory, cut into contiguous slices of nearly equal length. */
public final class ParallelCollectionRdd<T> extends Rdd<T> {
  private static final long serialVersionUID = 1L;

  private final List<T> elements;
  private final List<Partition> partitions;

  public ParallelCollectionRdd(RddContext context, List<? extends T> elements, int slices) {
    super(context, List.of());
    this.elements = new ArrayList<>(elements);
    this.partitions = Partition.range(Partitioner.checkCount(slices));
  }

  @Override
  public List<Partition> partitions() {
    return partitions;
  }

  @Override
  protected CloseableIterator<T> compute(Partition partition, TaskContext task) {
    List<T> slice = elements.subList(start(partition.index()), start(partition.index() + 1));
    return CloseableIterator.<T>of(slice).checked(task);
  }

  private int start(int slice) {
    return (int) ((long) slice * elements.size() / partitions.size());
  }
}
