package quern.rdd;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;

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

  default <U> CloseableIterator<U> map(Function<? super T, ? extends U> mapper) {
    return new MappedIterator<T, U>(this, mapper, this::close);
  }

  /** The elements of each iterator that {@code mapper} gives; each is closed when it runs out. */
  default <U> CloseableIterator<U> flatMap(
      Function<? super T, ? extends CloseableIterator<? extends U>> mapper) {
    return new FlatMappedIterator<T, U>(this, mapper);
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
