package quern.planner.analysis.query;

import java.util.List;
import java.util.Objects;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import quern.execution.QuerySettings;
import quern.execution.expr.Expr;
import quern.execution.expr.Literal;
import quern.planner.analysis.expression.Clause;
import quern.planner.analysis.expression.ExpressionBinder;
import quern.planner.analysis.expression.Positions;
import quern.planner.analysis.plan.Layers;
import quern.planner.analysis.plan.OrderKey;
import quern.planner.analysis.plan.Projection;
import quern.planner.analysis.plan.Symbols;
import quern.planner.analysis.scope.Environment;
import quern.planner.analysis.scope.Relation;
import quern.planner.analysis.scope.Scope;
import quern.planner.catalog.Catalog;
import quern.planner.catalog.FileOpener;
import quern.planner.catalog.TableDefinition;
import quern.sql.tree.Operator;
import quern.sql.tree.Values;

/** Binds a query of any kind. The result's plan has exactly the query's columns, in order. */
public final class QueryBinder {
  private final ExpressionBinder expressions;
  private final TableBinder tables;
  private final NamedQueries namedQueries;

  public QueryBinder(
      Catalog catalog,
      FileOpener files,
      QuerySettings settings,
      List<Literal> parameters,
      Symbols symbols) {
    expressions = new ExpressionBinder(catalog, settings, parameters, symbols, this::bind);
    namedQueries = new NamedQueries(expressions);
    tables = new TableBinder(this, catalog, files);
  }

  public Relation bind(SqlNode query, Environment environment) {
    return Positions.at(query, () -> dispatch(query, environment));
  }

  /** A table or view that may not be in the catalog yet. */
  public Relation bind(TableDefinition table) {
    return tables.bind(table);
  }

  public ExpressionBinder expressions() {
    return expressions;
  }

  Symbols symbols() {
    return expressions.symbols();
  }

  TableBinder tables() {
    return tables;
  }

  NamedQueries namedQueries() {
    return namedQueries;
  }

  private Relation dispatch(SqlNode query, Environment environment) {
    if (query instanceof SqlSelect select) {
      return new SelectBinder(this, select, Ordering.NONE, environment).bind();
    }
    if (query instanceof SqlOrderBy ordered) {
      return sorted(ordered, environment);
    }
    if (query instanceof SqlWith with) {
      return bind(with.body, new WithBinder(this).declare(with, environment));
    }
    if (query instanceof Values values) {
      return new ValuesBinder(expressions).bind(values, Scope.empty(environment));
    }
    Operator operator = Objects.requireNonNull(Operator.of(query));
    return SetOperations.combine(
        operator, bindAll(((SqlCall) query).getOperandList(), environment), symbols());
  }

  List<Relation> bindAll(List<SqlNode> queries, Environment environment) {
    return queries.stream().map(query -> bind(query, environment)).toList();
  }

  /** The ORDER BY of a SELECT may read its FROM; any other sees only the query's own columns. */
  private Relation sorted(SqlOrderBy ordered, Environment environment) {
    Ordering ordering = Ordering.of(ordered, Scope.empty(environment), expressions);
    if (ordered.query instanceof SqlSelect select) {
      return new SelectBinder(this, select, ordering, environment).bind();
    }
    Relation input = bind(ordered.query, environment);
    List<OrderKey> keys =
        ordering.keys(input.columns(), Scope.of(environment, input.columns()), expressions);
    List<Expr> values = OrderKey.values(keys);
    values.forEach(value -> Clause.SORTED_ROWS.check(value, symbols()));
    Projection projection =
        Projection.extending(new Layers(symbols()).compute(input.plan(), values), symbols());
    return input.withPlan(ordering.apply(projection, keys, input.plan().columns()));
  }
}
