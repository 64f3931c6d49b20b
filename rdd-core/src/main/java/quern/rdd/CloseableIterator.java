package quern.rdd;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An iterator that holds resources until it is closed. Whoever opens one closes it, whether or not
 * it was read to the end. An iterator derived from another closes that one.
 */
public interface CloseableIterator<T> extends Iterator<T>, AutoCloseable {
  /** Frees what the iterator holds. A second call does nothing. */
  @Override
  void close();

  static <T> CloseableIterator<T> empty() {
    return of(Collections.<T>emptyIterator());
  }

  static <T> CloseableIterator<T> of(T element) {
    return of(Collections.singletonList(element));
  }

  static <T> CloseableIterator<T> of(Iterable<? extends T> elements) {
    return of(elements.iterator());
  }

  static <T> CloseableIterator<T> of(Iterator<? extends T> elements) {
    return new MappedIterator<T, T>(elements, element -> element, () -> {});
  }

  /** The results of {@code next} up to its first null. */
  static <T> CloseableIterator<T> generate(Supplier<@Nullable T> next, Runnable close) {
    return new GeneratedIterator<>(next, close);
  }

  default <U> CloseableIterator<U> map(Function<? super T, ? extends U> mapper) {
    return new MappedIterator<T, U>(this, mapper, this::close);
  }

  /** The elements of each iterator that {@code mapper} gives; each is closed when it runs out. */
  default <U> CloseableIterator<U> flatMap(
      Function<? super T, ? extends CloseableIterator<? extends U>> mapper) {
    return new FlatMappedIterator<T, U>(this, mapper);
  }

  /** Calls {@code group}, which takes one element or more, for as long as any are left. */
  default <U> CloseableIterator<U> inGroups(Function<Iterator<T>, U> group) {
    return generate(() -> hasNext() ? group.apply(this) : null, this::close);
  }

  /** These elements, and then those of an iterator that is opened only when they have run out. */
  default CloseableIterator<T> followedBy(Supplier<CloseableIterator<T>> rest) {
    return CloseableIterator.<Boolean>of(List.of(true, false))
        .<T>flatMap(isFirst -> isFirst ? this : rest.get())
        .onClose(this::close);
  }

  /** The same elements, with a check for cancellation before each. */
  default CloseableIterator<T> checked(TaskContext task) {
    return new CheckedIterator<>(this, task);
  }

  /** The same elements. Closing the result closes this iterator and then runs {@code action}. */
  default CloseableIterator<T> onClose(Runnable action) {
    return new MappedIterator<T, T>(
        this,
        element -> element,
        () -> {
          try {
            close();
          } finally {
            action.run();
          }
        });
  }

  /** Reads the remaining elements and closes this iterator. */
  default List<T> toList() {
    try (CloseableIterator<T> elements = this) {
      List<T> list = new ArrayList<>();
      elements.forEachRemaining(list::add);
      return list;
    }
  }
}
