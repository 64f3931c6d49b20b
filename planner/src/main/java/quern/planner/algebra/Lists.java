package quern.planner.algebra;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * What rewrites keep doing to short lists. Planning runs too seldom for the JIT to make streams
 * cheap.
 */
public final class Lists {
  private Lists() {}

  /** What {@code function} gives for each item, in order. */
  public static <T, R> List<R> map(Collection<T> items, Function<? super T, ? extends R> function) {
    List<R> results = new ArrayList<>(items.size());
    for (T item : items) {
      results.add(function.apply(item));
    }
    return results;
  }

  /** The items that pass, in order. */
  public static <T> List<T> filter(Collection<T> items, Predicate<? super T> test) {
    List<T> passing = new ArrayList<>();
    for (T item : items) {
      if (test.test(item)) {
        passing.add(item);
      }
    }
    return passing;
  }

  public static <T> boolean any(Iterable<T> items, Predicate<? super T> test) {
    for (T item : items) {
      if (test.test(item)) {
        return true;
      }
    }
    return false;
  }

  public static <T> boolean all(Iterable<T> items, Predicate<? super T> test) {
    for (T item : items) {
      if (!test.test(item)) {
        return false;
      }
    }
    return true;
  }

  /** Both in order, in a list that the caller may change. */
  public static <T> List<T> concat(Collection<? extends T> first, Collection<? extends T> second) {
    List<T> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }

  /** The position of an element in a list, which gets it if it lacks it. */
  public static <T> int place(T element, List<T> list) {
    if (!list.contains(element)) {
      list.add(element);
    }
    return list.indexOf(element);
  }
}
