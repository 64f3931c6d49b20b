package quern.execution.plan;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Draws a plan as {@code EXPLAIN} shows it: a line a step, with each input indented below. */
final class PlanText {
  private final StringBuilder text = new StringBuilder();
  private final Map<Integer, Integer> sharedNumbers = new HashMap<>();

  private PlanText() {}

  static String of(Plan plan) {
    PlanText drawing = new PlanText();
    drawing.draw(plan, "", "");
    return drawing.text.toString();
  }

  private void draw(Plan plan, String firstIndent, String indent) {
    text.append(firstIndent);
    if (plan.step() instanceof SharedStep shared) {
      Integer known = sharedNumbers.putIfAbsent(shared.id(), sharedNumbers.size() + 1);
      if (known != null) {
        text.append("Reuse #").append(known).append('\n');
        return;
      }
      text.append(shared.describe(plan)).append(" #").append(sharedNumbers.size());
    } else {
      text.append(plan.step().describe(plan));
    }
    text.append("  (")
        .append(plan.step() instanceof FinishedStep ? "" : "~")
        .append(Math.round(plan.rows()))
        .append(" rows)\n");
    List<Plan> below = plan.step().shownInputs(plan);
    for (int i = 0; i < below.size(); i++) {
      draw(below.get(i), indent + "+- ", indent + (i + 1 < below.size() ? ":  " : "   "));
    }
  }
}
