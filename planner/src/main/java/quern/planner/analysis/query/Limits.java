package quern.planner.analysis.query;

import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.execution.expr.Literal;
import quern.planner.algebra.Rels;
import quern.planner.analysis.expression.ExpressionBinder;
import quern.planner.analysis.expression.Positions;
import quern.planner.analysis.scope.Relation;
import quern.planner.analysis.scope.Scope;

/** Binds LIMIT and OFFSET. */
final class Limits {
  private Limits() {}

  static Relation apply(Relation input, SqlOrderBy query, Scope scope, ExpressionBinder binder) {
    long offset = query.offset == null ? 0 : count(query.offset, "OFFSET", scope, binder);
    long fetch = query.fetch == null ? Rels.NO_LIMIT : count(query.fetch, "LIMIT", scope, binder);
    return input.withPlan(input.plan().limit(offset, fetch));
  }

  private static long count(SqlNode node, String clause, Scope scope, ExpressionBinder binder) {
    Literal count = binder.constant(node, scope, ErrorCode.INVALID_LIMIT, clause);
    if (count.type().isIntegral()
        && count.value() instanceof Long rows
        && rows >= 0
        && rows <= Integer.MAX_VALUE) {
      return rows;
    }
    throw new QuernException(
            ErrorCode.INVALID_LIMIT,
            clause
                + " must be an integer from 0 to "
                + Integer.MAX_VALUE
                + ", but is the "
                + count.type()
                + " "
                + binder.typing().text(count))
        .at(Positions.of(node));
  }
}
