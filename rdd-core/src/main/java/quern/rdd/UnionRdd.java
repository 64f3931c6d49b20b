package quern.rdd;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The partitions of several parents, one parent after another. */
public final class UnionRdd<T> extends Rdd<T> {
  private static final long serialVersionUID = 1L;

  private final TreeMap<Integer, Integer> parentsByStart = new TreeMap<>();
  private final List<Partition> partitions;

  public UnionRdd(RddContext context, List<Rdd<T>> parents) {
    super(context, ranges(parents));
    int count = 0;
    for (int i = 0; i < parents.size(); i++) {
      // A parent without partitions is replaced by the next, which has the same start.
      parentsByStart.put(count, i);
      count += parents.get(i).getNumPartitions();
    }
    this.partitions = Partition.range(count);
  }

  @Override
  public List<Partition> partitions() {
    return partitions;
  }

  @Override
  protected CloseableIterator<T> compute(Partition partition, TaskContext task) {
    Map.Entry<Integer, Integer> owner =
        requireNonNull(parentsByStart.floorEntry(partition.index()));
    return this.<T>parent(owner.getValue()).iterator(partition.index() - owner.getKey(), task);
  }

  private static <T> List<Dependency<?>> ranges(List<Rdd<T>> parents) {
    List<Dependency<?>> ranges = new ArrayList<>();
    int start = 0;
    for (Rdd<T> parent : parents) {
      ranges.add(new RangeDependency<>(parent, 0, start, parent.getNumPartitions()));
      start = Math.addExact(start, parent.getNumPartitions());
    }
    return ranges;
  }
}
