package quern.planner.algebra;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** The two things that rewrites keep doing to lists of columns. */
public final class Lists {
  private Lists() {}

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
