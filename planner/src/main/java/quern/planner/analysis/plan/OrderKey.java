package quern.planner.analysis.plan;

import java.util.List;
import java.util.function.UnaryOperator;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.execution.expr.Expr;
import quern.execution.function.Coercion;
import quern.planner.algebra.Lists;

/** A key of ORDER BY. */
public record OrderKey(Expr value, boolean descending, boolean nullsFirst) {
  public OrderKey {
    if (!Coercion.isOrderable(value.type())) {
      throw new QuernException(
          ErrorCode.DATATYPE_MISMATCH, "Values of " + value.type() + " have no order");
    }
  }

  public static List<Expr> values(List<OrderKey> keys) {
    return Lists.map(keys, OrderKey::value);
  }

  public OrderKey map(UnaryOperator<Expr> change) {
    return new OrderKey(change.apply(value), descending, nullsFirst);
  }
}
