package quern.planner.analysis.query;

import com.google.common.collect.Iterables;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.execution.type.DataType;
import quern.execution.type.Primitive;
import quern.planner.analysis.expression.Positions;
import quern.planner.analysis.plan.Plan;
import quern.planner.analysis.plan.Subplan;
import quern.planner.analysis.plan.Symbols;
import quern.planner.analysis.scope.Environment;
import quern.planner.analysis.scope.Relation;
import quern.planner.catalog.Names;
import quern.sql.tree.Operator;

/** Binds the entries of a WITH clause, recursive ones too. */
final class WithBinder {
  /** Spark's limit, past which a recursion is taken to be endless. */
  private static final int MAX_ROUNDS = 100;

  private final QueryBinder queries;
  private final Symbols symbols;

  WithBinder(QueryBinder queries) {
    this.queries = queries;
    this.symbols = queries.symbols();
  }

  /** The environment with the clause's names. Each entry sees those before it. */
  Environment declare(SqlWith with, Environment outer) {
    Environment environment = outer;
    Set<String> seen = new HashSet<>();
    for (SqlNode node : with.withList) {
      SqlWithItem item = (SqlWithItem) node;
      if (!seen.add(Names.key(name(item)))) {
        throw new QuernException(
                ErrorCode.DUPLICATE_NAME,
                "WITH defines " + Names.quoted(name(item)) + " more than once")
            .at(Positions.of(item));
      }
      environment =
          environment.withTable(
              name(item),
              queries
                  .namedQueries()
                  .define(environment, inside -> Positions.at(item, () -> bind(item, inside))));
    }
    return environment;
  }

  private Relation bind(SqlWithItem item, Environment environment) {
    if (!item.recursive.booleanValue()) {
      return renamed(queries.bind(item.query, environment), item);
    }
    Environment outsideStep =
        environment.withTable(
            name(item),
            unused -> {
              throw new QuernException(
                      ErrorCode.INVALID_RECURSION,
                      Names.quoted(name(item))
                          + " can refer to itself only in the last query of a UNION")
                  .withHint("Write it as: first rows UNION ALL rows that follow from those.");
            });
    SqlNode body = item.query;
    while (body instanceof SqlWith with) {
      outsideStep = declare(with, outsideStep);
      body = with.body;
    }
    Operator operator = Operator.of(body);
    return operator == Operator.UNION || operator == Operator.UNION_ALL
        ? recursiveUnion(
            item, operator, ((SqlCall) body).getOperandList(), outsideStep, environment)
        : renamed(queries.bind(body, outsideStep), item);
  }

  private Relation recursiveUnion(
      SqlWithItem item,
      Operator operator,
      List<SqlNode> operands,
      Environment environment,
      Environment outer) {
    List<Relation> seeds = queries.bindAll(operands.subList(0, operands.size() - 1), environment);
    Relation seed = renamed(SetOperations.combine(operator, seeds, symbols), item);
    int id = symbols.column(name(item), Primitive.VOID).index();
    Subplan lastRound =
        new Subplan(Plan.workTable(id, seed.schema().fields(), symbols), List.of(), false);
    // An inner WITH may have taken the name.
    boolean hidden =
        environment.localTables().filter(table -> Names.same(table.name(), name(item))).count()
            > outer.localTables().filter(table -> Names.same(table.name(), name(item))).count() + 1;
    Environment inStep =
        hidden
            ? environment
            : environment.withTable(
                name(item),
                unused -> Relation.named(lastRound.use(List.of(), symbols), seed.names()));
    Relation step =
        queries.namedQueries().inRecursion(() -> queries.bind(Iterables.getLast(operands), inStep));
    if (!lastRound.isUsed()) {
      return SetOperations.combine(operator, List.of(seed, step), symbols);
    }
    List<DataType> types = seed.schema().childTypes();
    List<DataType> common = SetOperations.commonTypes(operator, List.of(seed, step));
    if (!common.equals(types)) {
      throw new QuernException(
              ErrorCode.DATATYPE_MISMATCH,
              "The first rows of "
                  + Names.quoted(name(item))
                  + " have the types "
                  + types
                  + ", but later rows need "
                  + common)
          .withHint("Cast the columns of either query to the types of the other.");
    }
    return seed.withPlan(
        seed.plan()
            .recurse(
                SetOperations.cast(step, types, symbols),
                id,
                operator == Operator.UNION_ALL,
                MAX_ROUNDS));
  }

  private Relation renamed(Relation query, SqlWithItem item) {
    List<String> columns =
        item.columnList == null
            ? List.of()
            : item.columnList.stream()
                .map(column -> ((SqlIdentifier) column).names.get(0))
                .toList();
    return query.renamed(columns, Names.quoted(name(item)), symbols);
  }

  private static String name(SqlWithItem item) {
    return item.name.names.get(0);
  }
}
