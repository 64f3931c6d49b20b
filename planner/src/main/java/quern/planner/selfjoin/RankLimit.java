package quern.planner.selfjoin;

import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;
import quern.execution.expr.Literal;
import quern.planner.algebra.Rels;
import quern.planner.algebra.Rex;
import quern.planner.algebra.Rule;
import quern.planner.algebra.Window;

/** Restates a test such as {@code rank - 1 < 3} as {@code rank <= 3}, which is top n a group. */
public final class RankLimit extends Rule {
  private static final Set<String> RANKS = Set.of("row_number", "rank", "dense_rank");

  public RankLimit() {
    super(Shape.RANK.rule(), Filter.class, Window.class);
  }

  @Override
  protected @Nullable RelNode rewrite(RelOptRuleCall call) {
    Filter filter = call.rel(0);
    Window window = call.rel(1);
    List<RexNode> conjuncts = Rex.conjuncts(filter.getCondition());
    List<RexNode> restated =
        conjuncts.stream()
            .map(conjunct -> Objects.requireNonNullElse(asLimit(conjunct, true, window), conjunct))
            .toList();
    return restated.equals(conjuncts) ? null : Rels.filter(filter.getInput(), restated);
  }

  /**
   * The limit under which a test is {@code wanted}, or null if it is none. A rank is never NULL.
   */
  private static @Nullable RexNode asLimit(RexNode test, boolean wanted, Window window) {
    if (test.isA(SqlKind.NOT) || Rex.isCall(test, "coalesce")) {
      return asLimit(Rex.operand(test, 0), wanted != test.isA(SqlKind.NOT), window);
    }
    if (!Rex.isComparison(test)) {
      return null;
    }
    RexNode comparison = Rex.isConstant(Rex.operand(test, 0)) ? Rex.mirror(test) : test;
    Offset offset = Offset.of(Rex.operand(comparison, 0));
    Literal constant = Rex.literal(Rex.operand(comparison, 1));
    if (!isRank(offset.core(), window)
        || !offset.isExact()
        || constant == null
        || !(constant.value() instanceof Long value)) {
      return null;
    }
    BigDecimal bound = BigDecimal.valueOf(value).subtract(offset.amount());
    BigDecimal limit =
        switch ((wanted ? "" : "not ") + Rex.function(comparison)) {
          case "<=", "not >" -> bound;
          case "<", "not >=" -> bound.subtract(BigDecimal.ONE);
          case "=", "not <>" -> bound.compareTo(BigDecimal.ONE) == 0 ? bound : null;
          default -> null;
        };
    return limit == null || limit.toBigInteger().bitLength() >= Integer.SIZE
        ? null
        : Rex.compare("<=", offset.core(), Rex.constant(Literal.ofInt(limit.intValue())));
  }

  private static boolean isRank(RexNode value, Window window) {
    int call =
        value instanceof RexInputRef column
            ? column.getIndex() - Rels.width(window.getInput())
            : -1;
    return call >= 0 && RANKS.contains(window.spec().calls().get(call).function());
  }
}
