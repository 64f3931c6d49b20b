package quern.rdd;

import java.io.Serializable;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A total that tasks add to and the program reads. A task's additions count when it succeeds: those
 * of a failed attempt are dropped, as are those of a map task that only replaces a lost output. A
 * transformation that a later job computes anew adds anew.
 *
 * @param <S> a mutable partial total
 */
public abstract class Accumulator<S> implements Serializable {
  private static final long serialVersionUID = 1L;

  private final UUID id = UUID.randomUUID();
  private final @Nullable String name;
  private final transient boolean isOriginal;
  private transient @Nullable S total;

  protected Accumulator(@Nullable String name) {
    this.name = name;
    this.isOriginal = true;
  }

  /** A new partial total to which nothing has been added. */
  protected abstract S zero();

  /** Adds {@code part} to {@code into}. */
  protected abstract void merge(S into, S part);

  public final Optional<String> name() {
    return Optional.ofNullable(name);
  }

  /** Forgets what has been added so far. */
  public final synchronized void reset() {
    total = null;
  }

  /** Applies {@code change} to the running task's part or, outside a task, to the total. */
  protected final void update(Consumer<S> change) {
    TaskContext task = TaskContext.get();
    if (task != null) {
      change.accept(task.accumulatorUpdates().partOf(this));
    } else {
      synchronized (this) {
        change.accept(total());
      }
    }
  }

  /** Applies {@code reader} to the total. */
  protected final synchronized <R> R read(Function<S, R> reader) {
    return reader.apply(total());
  }

  final UUID id() {
    return id;
  }

  /** False for a copy that has been serialized. */
  final boolean isOriginal() {
    return isOriginal;
  }

  @SuppressWarnings("unchecked") // The part came from a copy of this accumulator.
  final synchronized void commit(Object part) {
    merge(total(), (S) part);
  }

  private S total() {
    if (total == null) {
      total = zero();
    }
    return total;
  }
}
