package quern.rdd;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers elements, in the order in which their tasks end. */
public final class CollectionAccumulator<T> extends Accumulator<List<T>> {
  private static final long serialVersionUID = 1L;

  CollectionAccumulator(@Nullable String name) {
    super(name);
  }

  public void add(T element) {
    update(elements -> elements.add(element));
  }

  /** A copy of the elements so far. */
  public List<T> value() {
    return read(ArrayList::new);
  }

  @Override
  protected List<T> zero() {
    return new ArrayList<>();
  }

  @Override
  protected void merge(List<T> into, List<T> part) {
    into.addAll(part);
  }
}
