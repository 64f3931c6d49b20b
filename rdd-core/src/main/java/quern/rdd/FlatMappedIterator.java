package quern.rdd;

import static java.util.Objects.requireNonNull;

import java.util.NoSuchElementException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Chains the iterators that a function gives for the elements of another. */
final class FlatMappedIterator<T, U> implements CloseableIterator<U> {
  private final CloseableIterator<T> input;
  private final Function<? super T, ? extends CloseableIterator<? extends U>> mapper;
  private @Nullable CloseableIterator<? extends U> current;

  FlatMappedIterator(
      CloseableIterator<T> input,
      Function<? super T, ? extends CloseableIterator<? extends U>> mapper) {
    this.input = input;
    this.mapper = mapper;
  }

  @Override
  public boolean hasNext() {
    while (current == null || !current.hasNext()) {
      closeCurrent();
      if (!input.hasNext()) {
        return false;
      }
      current = mapper.apply(input.next());
    }
    return true;
  }

  @Override
  public U next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return requireNonNull(current).next();
  }

  @Override
  public void close() {
    try (input) {
      closeCurrent();
    }
  }

  private void closeCurrent() {
    CloseableIterator<? extends U> finished = current;
    current = null;
    if (finished != null) {
      finished.close();
    }
  }
}
