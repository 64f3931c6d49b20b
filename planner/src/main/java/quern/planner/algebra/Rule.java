package quern.planner.algebra;

import java.util.Map;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/**
 * A named rewrite of one pattern of nodes, which a {@link Rewriter} applies. The inputs of the
 * matched nodes are Calcite's wrappers: {@code stripped()} gives the node inside.
 */
public abstract class Rule extends RelRule<RuleConfig> {
  private boolean fired;

  protected Rule(String name, OperandTransform pattern) {
    super(new RuleConfig(name, pattern));
  }

  /** A rule that matches one node with any inputs. */
  protected Rule(String name, Class<? extends RelNode> node) {
    this(name, top -> top.operand(node).anyInputs());
  }

  /** A rule that matches a node and its only input. */
  protected Rule(String name, Class<? extends RelNode> node, Class<? extends RelNode> input) {
    this(name, top -> top.operand(node).oneInput(below -> below.operand(input).anyInputs()));
  }

  /** What {@code rules.off} calls the rule. */
  public final String name() {
    return config.description();
  }

  final boolean hasFired() {
    return fired;
  }

  /** A plan with the same rows and types as {@code call.rel(0)}, or null to leave it. */
  protected abstract @Nullable RelNode rewrite(RelOptRuleCall call);

  @Override
  public final void onMatch(RelOptRuleCall call) {
    RelNode rewritten = rewrite(call);
    if (rewritten != null) {
      fired = true;
      // Calcite would copy a join's hints to whatever replaces it.
      call.transformTo(rewritten, Map.of(), (original, replacement) -> replacement);
    }
  }
}
