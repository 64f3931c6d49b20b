package quern.execution.plan;

import java.util.List;

/**
 * Gives its input's rows, and then runs {@code round} on the rows that came last until none come.
 *
 * @param round reads those rows through the {@link WorkTableStep} with this {@code tableId}
 * @param all false to drop each row that has been seen
 */
public record RecursiveStep(Plan round, int tableId, boolean all, int maxRounds)
    implements StageStep {
  @Override
  public String describe(Plan plan) {
    return "Recursive UNION" + (all ? " ALL" : "");
  }

  @Override
  public List<Plan> shownInputs(Plan plan) {
    return List.of(plan.input(0), round);
  }
}
