package quern.rdd;

import java.util.NoSuchElementException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The results of a function up to its first null. */
final class GeneratedIterator<T> implements CloseableIterator<T> {
  private final Supplier<@Nullable T> source;
  private final Runnable closeSource;
  private @Nullable T pending;
  private boolean ended;

  GeneratedIterator(Supplier<@Nullable T> source, Runnable closeSource) {
    this.source = source;
    this.closeSource = closeSource;
  }

  @Override
  public boolean hasNext() {
    if (pending == null && !ended) {
      pending = source.get();
      ended = pending == null;
    }
    return pending != null;
  }

  @Override
  public T next() {
    T element = hasNext() ? pending : null;
    if (element == null) {
      throw new NoSuchElementException();
    }
    pending = null;
    return element;
  }

  @Override
  public void close() {
    ended = true;
    closeSource.run();
  }
}
