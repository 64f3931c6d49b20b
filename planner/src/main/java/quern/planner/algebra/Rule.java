package quern.planner.algebra;

import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/**
 * A named rewrite of one kind of node, which a {@link Rewriter} has Calcite's planner apply. The
 * node's inputs may be Calcite's wrappers: {@code stripped()} gives the node inside.
 */
public abstract class Rule<T extends RelNode> {
  private final String name;
  private final Class<T> kind;

  protected Rule(String name, Class<T> kind) {
    this.name = name;
    this.kind = kind;
  }

  /** What {@code rules.off} calls the rule. */
  public final String name() {
    return name;
  }

  /** A plan with the same rows and types as {@code node}, or null to leave it. */
  protected abstract @Nullable RelNode rewrite(T node);

  final @Nullable RelNode tryOn(RelNode node) {
    return kind.isInstance(node) ? rewrite(kind.cast(node)) : null;
  }

  /** This rule for Calcite's planner. {@code check} sees each node and its replacement. */
  final RelRule<RuleConfig> forCalcite(BiConsumer<RelNode, RelNode> check) {
    return new RelRule<>(new RuleConfig(name, top -> top.operand(kind).anyInputs())) {
      @Override
      public void onMatch(RelOptRuleCall call) {
        RelNode rewritten = tryOn(call.rel(0));
        if (rewritten != null) {
          check.accept(call.rel(0), rewritten);
          // Calcite would copy a join's hints to whatever replaces it.
          call.transformTo(rewritten, Map.of(), (original, replacement) -> replacement);
        }
      }
    };
  }
}
