package quern.execution.plan;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.execution.metrics.OperatorMetrics;
import quern.execution.metrics.QueryMetrics;

/**
 * A plan as plain data, with the work that each step has done so far. Its text is what {@code
 * EXPLAIN} shows: a line a step, with each input indented below.
 *
 * @param description starts with the step's name
 * @param estimatedRows the number of rows that the planner expected
 * @param metrics null for a step that has not begun
 */
public record PlanProfile(
    String description,
    long estimatedRows,
    @Nullable OperatorMetrics metrics,
    List<PlanProfile> inputs)
    implements Serializable {
  static final String REUSE = "Reuse #";

  public static PlanProfile of(Plan plan, QueryMetrics work) {
    return new Profiler(work).profile(plan);
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    draw(text, "", "");
    return text.toString();
  }

  private void draw(StringBuilder text, String firstIndent, String indent) {
    text.append(firstIndent).append(description);
    if (!description.startsWith(REUSE)) {
      text.append("  (")
          .append(metrics == null ? "~" + estimatedRows + " rows" : metrics)
          .append(')');
    }
    text.append('\n');
    for (int i = 0; i < inputs.size(); i++) {
      inputs.get(i).draw(text, indent + "+- ", indent + (i + 1 < inputs.size() ? ":  " : "   "));
    }
  }
}
