package quern.rdd;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Renders the graph behind an RDD. */
final class Lineage {
  /** Lines stop moving right at this depth, or the text would grow with its square. */
  private static final int MAX_INDENT = 40;

  private record Line(Rdd<?> rdd, int indent, String marker) {}

  private Lineage() {}

  static String describe(Rdd<?> root) {
    List<String> lines = new ArrayList<>();
    Set<Integer> shown = new HashSet<>();
    Deque<Line> pending = new ArrayDeque<>(List.of(new Line(root, 0, "")));
    while (!pending.isEmpty()) {
      Line line = pending.pop();
      Rdd<?> rdd = line.rdd();
      boolean first = shown.add(rdd.id());
      lines.add(
          "   ".repeat(Math.min(line.indent(), MAX_INDENT))
              + line.marker()
              + "("
              + rdd.getNumPartitions()
              + ") "
              + rdd
              + (first ? "" : " (see above)"));
      List<Dependency<?>> parents = first ? rdd.dependencies() : List.of();
      for (int i = parents.size() - 1; i >= 0; i--) {
        pending.push(parentLine(line, parents.get(i), parents.size() > 1));
      }
    }
    return String.join("\n", lines);
  }

  private static Line parentLine(Line child, Dependency<?> dependency, boolean hasSiblings) {
    int indent = child.indent() + (child.marker().isEmpty() ? 0 : 1);
    String narrowMarker = hasSiblings ? "|- " : "";
    return new Line(
        dependency.rdd(), indent, dependency instanceof ShuffleDependency ? "+- " : narrowMarker);
  }
}
