package quern.planner.session;

import java.util.List;
import java.util.function.Function;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.execution.expr.Literal;
import quern.execution.type.StructType;
import quern.planner.catalog.Catalog;
import quern.planner.catalog.Namespace;
import quern.rdd.Cancellation;
import quern.sql.Statement;
import quern.sql.tree.FunctionCall;
import quern.sql.tree.NamedExpression;
import quern.sql.tree.Parameter;
import quern.sql.tree.Star;

/** A statement with all that it needs to run: its parameters, its settings and its catalog. */
public final class Command {
  private final Session session;
  private final Statement statement;
  private final Scope scope;

  /** What gives a statement's text its meaning. */
  record Scope(Catalog catalog, Settings settings, List<Literal> parameters) {}

  Command(Session session, Statement statement, Scope scope) {
    this.session = session;
    this.statement = statement;
    this.scope = scope;
  }

  /** The error for a parameter that was given no value. */
  public static QuernException unbound(Parameter parameter) {
    String name = parameter.name == null ? "number " + (parameter.index + 1) : ":" + parameter.name;
    return new QuernException(
            ErrorCode.UNBOUND_SQL_PARAMETER, "The parameter " + name + " has no value")
        .at(Places.of(parameter));
  }

  /** Whether it gives rows, and not a count. Such a statement changes nothing. */
  public boolean givesRows() {
    return statement instanceof Statement.Reading;
  }

  public boolean isQuery() {
    return statement instanceof Statement.Query;
  }

  /** Whether it changes tables, views, schemas or functions, and not only its own session. */
  public boolean writes() {
    return !givesRows()
        && !(statement instanceof Statement.ChangeSetting
            || statement instanceof Statement.ResetSettings
            || statement instanceof Statement.Use
            || statement instanceof Statement.DeclareVariable
            || statement instanceof Statement.SetVariables);
  }

  /** Runs it. The caller closes the result, which also throws {@code cancellation}. */
  public Result execute(Cancellation cancellation) {
    if (statement instanceof Statement.ChangeSetting change) {
      session.set(change.name(), change.value());
      return Result.count(0);
    }
    if (statement instanceof Statement.ResetSettings) {
      Setting.all().forEach(setting -> session.set(setting.name(), null));
      session.settings().fileSystemOptions().keySet().forEach(name -> session.set(name, null));
      return Result.count(0);
    }
    if (statement instanceof Statement.Reading reading) {
      return start(
          cancellation,
          run -> new Reports(run, session.settings()).open(reading).withWarningsOf(run));
    }
    return complete(
        cancellation, run -> Result.count(new Changes(run).apply(statement)).withWarningsOf(run));
  }

  /** This query, where names keep their present meaning when views or variables change. */
  public Command frozen() {
    return new Command(
        session, statement, new Scope(copy(scope.catalog()), scope.settings(), scope.parameters()));
  }

  /** The query that counts this one's rows. */
  public Command counting() {
    FunctionCall count =
        new FunctionCall(
            SqlParserPos.ZERO,
            "count",
            List.of(new Star(SqlParserPos.ZERO, List.of(), List.of(), List.of())));
    SqlNode item = new NamedExpression(SqlParserPos.ZERO, count, List.of("count"), "");
    return new Command(
        session, new Statement.Query(Queries.select(List.of(item), query(), null)), scope);
  }

  /** The columns of its rows. A query is checked, but not run. */
  public StructType schema() {
    if (statement instanceof Statement.Explain explain) {
      complete(new Cancellation(), run -> run.analyzer().query(explain.query()));
      return new StructType(Result.PLAN);
    }
    if (!isQuery() && givesRows()) {
      try (Result result = execute(new Cancellation())) {
        return result.schema();
      }
    }
    return complete(new Cancellation(), run -> run.analyzer().query(query()).schema());
  }

  public String explain() {
    return complete(new Cancellation(), run -> run.explain(run.analyzer().query(query()), false));
  }

  /** The chain of RDDs that gives this query's rows. The stages that shape it are run. */
  public String toDebugString() {
    return complete(
        new Cancellation(), run -> run.open(run.analyzer().query(query())).rdd().toDebugString());
  }

  Statement statement() {
    return statement;
  }

  Scope scope() {
    return scope;
  }

  private SqlNode query() {
    return ((Statement.Query) statement).query();
  }

  /** Does {@code work} in a new run, which stays open unless it fails. */
  private <T> T start(Cancellation cancellation, Function<Run, T> work) {
    Run run = session.begin(scope, cancellation);
    try {
      return perform(run, cancellation, work);
    } catch (QuernException e) {
      run.close();
      throw e;
    }
  }

  private <T> T complete(Cancellation cancellation, Function<Run, T> work) {
    try (Run run = session.begin(scope, cancellation)) {
      return perform(run, cancellation, work);
    }
  }

  private <T> T perform(Run run, Cancellation cancellation, Function<Run, T> work) {
    if (!scope.catalog().equals(session.catalog())) {
      Caching.forgetDropped(scope.catalog().temporaryViews());
    }
    return Failures.onDeepStack(cancellation, () -> run.exclusively(() -> work.apply(run)));
  }

  private static Catalog copy(Catalog catalog) {
    Catalog copy = new Catalog();
    copy(catalog.schemas(), copy.schemas());
    copy(catalog.temporaryViews(), copy.temporaryViews());
    copy(catalog.functions(), copy.functions());
    copy(catalog.variables(), copy.variables());
    copy.schemas().createIfAbsent(catalog.currentSchema(), Catalog.newSchema());
    copy.use(catalog.currentSchema());
    return copy;
  }

  private static <T> void copy(Namespace<T> from, Namespace<T> to) {
    from.entries().forEach(entry -> to.put(entry.name(), entry.value()));
  }
}
