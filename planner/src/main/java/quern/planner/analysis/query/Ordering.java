package quern.planner.analysis.query;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlNode;
import quern.execution.expr.ColumnRef;
import quern.execution.expr.Expr;
import quern.planner.analysis.expression.ExpressionBinder;
import quern.planner.analysis.expression.Positions;
import quern.planner.analysis.plan.OrderKey;
import quern.planner.analysis.plan.Plan;
import quern.planner.analysis.plan.Projection;
import quern.planner.analysis.scope.Column;
import quern.planner.analysis.scope.Scope;
import quern.sql.tree.SortItem;

/** Binds and applies ORDER BY. */
final class Ordering {
  private Ordering() {}

  /** A key is an expression in {@code scope}, the number of a result column, or ALL of those. */
  static List<OrderKey> bind(
      List<SqlNode> nodes, List<Column> result, Scope scope, ExpressionBinder binder) {
    List<OrderKey> keys = new ArrayList<>();
    for (SqlNode node : nodes) {
      SortItem item = (SortItem) node;
      for (Expr value : values(item.expression, nodes.size() == 1, result, scope, binder)) {
        keys.add(Positions.at(item, () -> new OrderKey(value, item.descending, item.nullsFirst)));
      }
    }
    return keys;
  }

  /** Adds the keys to the projection, sorts by them, and keeps the {@code output} columns. */
  static Plan sort(Projection projection, List<OrderKey> keys, List<ColumnRef> output) {
    List<OrderKey> columns = keys.stream().map(key -> key.map(projection::columnOf)).toList();
    return keys.isEmpty() ? projection.plan() : projection.plan().sort(columns).select(output);
  }

  private static List<Expr> values(
      SqlNode key, boolean alone, List<Column> result, Scope scope, ExpressionBinder binder) {
    if (alone && Shorthands.isAll(key, scope)) {
      return result.stream().map(Column::value).toList();
    }
    Column numbered = Shorthands.numbered(key, result, "ORDER BY");
    return List.of(numbered != null ? numbered.value() : binder.bind(key, scope));
  }
}
