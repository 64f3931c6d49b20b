package quern.execution.runner.adaptive;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import quern.execution.plan.FinishedStep;
import quern.execution.plan.Plan;
import quern.execution.plan.ShuffleStep;
import quern.execution.plan.StageStep;
import quern.execution.plan.Step;
import quern.execution.runner.placement.Placement;

/** What the real sizes of a shuffle's partitions change in the steps that read them. */
public final class Corrections {
  private final Placement placement;
  private final JoinSkew joinSkew;
  private final WindowSkew windowSkew;

  public Corrections(Placement placement, Lookahead ahead) {
    Skew skew = new Skew(placement.resources().threads(), placement.partitionRows());
    this.placement = placement;
    this.joinSkew = new JoinSkew(skew);
    this.windowSkew =
        new WindowSkew(
            skew,
            new WindowSplit(ahead, placement.resources().taskBytes()),
            placement.rangedScans(),
            ahead);
  }

  /** What to run in the place of a step whose input is about to be shuffled; null for that step. */
  public @Nullable Plan beforeShuffle(Plan reader) {
    return windowSkew.isLarge(reader) ? windowSkew.splitAtOnce(reader) : null;
  }

  /**
   * The query once a shuffle has run.
   *
   * @param rootWith gives the query with some plan in that shuffle's place
   */
  public Plan afterShuffle(UnaryOperator<Plan> rootWith, Plan shuffled) {
    return Paging.apply(withoutSkew(placement.apply(merged(rootWith, shuffled))));
  }

  /** Splits the skewed partitions of windows, and of joins unless a later step needs their keys. */
  private Plan withoutSkew(Plan root) {
    Plan joins = root.rewrite((node, below) -> joinSkew.split(node.mapInputs(below)));
    boolean pays = !joins.equals(root) && shuffles(placement.apply(joins)) <= shuffles(root);
    return (pays ? joins : root).rewrite((node, below) -> windowSkew.split(node.mapInputs(below)));
  }

  private static long shuffles(Plan plan) {
    return exchanges(plan).stream().filter(ShuffleStep.class::isInstance).count();
  }

  /** Reads a small shuffle as fewer partitions, unless a later step relies on their number. */
  private Plan merged(UnaryOperator<Plan> rootWith, Plan shuffled) {
    Plan whole = rootWith.apply(shuffled);
    FinishedStep finished = (FinishedStep) shuffled.step();
    int fewer = placement.partitionsFor(shuffled);
    if (fewer >= finished.partitions() || finished.partitions() % fewer != 0) {
      return whole;
    }
    Plan merged = placement.apply(rootWith.apply(shuffled.withStep(finished.mergedInto(fewer))));
    return addsNoExchange(placement.apply(whole), merged) ? merged : whole;
  }

  private static boolean addsNoExchange(Plan before, Plan after) {
    List<Step> spare = exchanges(before);
    return exchanges(after).stream().allMatch(spare::remove);
  }

  private static List<Step> exchanges(Plan plan) {
    return plan.nodes().stream()
        .map(Plan::step)
        .filter(StageStep.class::isInstance)
        .collect(Collectors.toCollection(ArrayList::new));
  }
}
