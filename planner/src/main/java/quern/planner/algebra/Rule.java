package quern.planner.algebra;

import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** A named rewrite of one kind of node, which a {@link Rewriter} applies. */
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
}
