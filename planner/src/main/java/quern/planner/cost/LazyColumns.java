package quern.planner.cost;

import java.util.AbstractList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Estimates of columns, each worked out when first asked for. Most never are, and that of a table's
 * column may read a sample of it.
 */
final class LazyColumns extends AbstractList<ColumnEstimate> {
  private final @Nullable ColumnEstimate[] known;
  private final IntFunction<ColumnEstimate> source;

  LazyColumns(int size, IntFunction<ColumnEstimate> source) {
    this.known = new ColumnEstimate[size];
    this.source = source;
  }

  /** A list in which columns can be replaced. The original must not change from now on. */
  static LazyColumns copyOf(List<ColumnEstimate> columns) {
    return new LazyColumns(columns.size(), columns::get);
  }

  /** What {@code change} makes of each column, which is likewise not to be replaced from now on. */
  static LazyColumns map(List<ColumnEstimate> columns, UnaryOperator<ColumnEstimate> change) {
    return new LazyColumns(columns.size(), i -> change.apply(columns.get(i)));
  }

  static LazyColumns concat(List<ColumnEstimate> first, List<ColumnEstimate> second) {
    int split = first.size();
    return new LazyColumns(
        split + second.size(), i -> i < split ? first.get(i) : second.get(i - split));
  }

  @Override
  public ColumnEstimate get(int index) {
    ColumnEstimate column = known[index];
    if (column == null) {
      column = source.apply(index);
      known[index] = column;
    }
    return column;
  }

  @Override
  public ColumnEstimate set(int index, ColumnEstimate column) {
    ColumnEstimate old = get(index);
    known[index] = column;
    return old;
  }

  @Override
  public int size() {
    return known.length;
  }
}
