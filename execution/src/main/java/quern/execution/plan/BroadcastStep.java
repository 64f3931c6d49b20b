package quern.execution.plan;

/** Makes its input one table that every task of the join above reads. */
public record BroadcastStep() implements StageStep {
  @Override
  public String describe(Plan plan) {
    return "Broadcast";
  }
}
