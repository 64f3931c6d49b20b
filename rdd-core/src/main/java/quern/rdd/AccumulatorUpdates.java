package quern.rdd;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What one attempt has added to accumulators. {@link RddContext#commit} makes it count. */
public final class AccumulatorUpdates implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Map<Accumulator<?>, Object> parts = new HashMap<>();

  AccumulatorUpdates() {}

  public boolean isEmpty() {
    return parts.isEmpty();
  }

  @SuppressWarnings("unchecked") // Each part was made by its accumulator.
  <S> S partOf(Accumulator<S> accumulator) {
    return (S) parts.computeIfAbsent(accumulator, Accumulator::zero);
  }

  void commit(Function<UUID, @Nullable Accumulator<?>> originals) {
    parts.forEach(
        (used, part) -> {
          Accumulator<?> original = used.isOriginal() ? used : originals.apply(used.id());
          if (original != null) {
            original.commit(part);
          }
        });
  }
}
