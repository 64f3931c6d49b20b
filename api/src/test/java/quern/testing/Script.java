package quern.testing;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Parses a file of SQL and expected results. docs/testing.md describes the format. */
final class Script {
  private static final String SEPARATOR = "----";

  /**
   * One record of a script: its header line, SQL and expected lines, and the setups it runs under.
   */
  record Step(
      int line,
      Set<Setup> setups,
      String kind,
      String options,
      String sql,
      List<String> expected) {}

  private Script() {}

  static List<Step> parse(List<String> lines) {
    List<Step> steps = new ArrayList<>();
    int start = 0;
    while (start < lines.size()) {
      if (lines.get(start).isBlank() || lines.get(start).startsWith("#")) {
        start++;
        continue;
      }
      int end = start;
      while (end < lines.size() && !lines.get(end).isBlank()) {
        end++;
      }
      steps.add(step(start + 1, lines.subList(start, end)));
      start = end;
    }
    return steps;
  }

  private static Step step(int line, List<String> block) {
    List<String> condition = List.of(block.get(0).strip().split("\\s+"));
    boolean conditional = condition.get(0).equals("onlyif") || condition.get(0).equals("skipif");
    List<String> lines = block.subList(conditional ? 1 : 0, block.size());
    String[] header = lines.get(0).strip().split("\\s+", 2);
    Set<Setup> setups =
        header[0].equals("explain") ? EnumSet.of(Setup.DEFAULT) : EnumSet.allOf(Setup.class);
    if (conditional) {
      EnumSet<Setup> named = EnumSet.copyOf(condition.stream().skip(1).map(Setup::named).toList());
      setups = condition.get(0).equals("onlyif") ? named : EnumSet.complementOf(named);
    }
    int separator = lines.contains(SEPARATOR) ? lines.indexOf(SEPARATOR) : lines.size();
    return new Step(
        line,
        setups,
        header[0],
        header.length > 1 ? header[1] : "",
        String.join("\n", lines.subList(1, separator)),
        lines.subList(Math.min(separator + 1, lines.size()), lines.size()));
  }
}
