package quern.planner.analysis.query;

import com.google.common.collect.Iterables;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.execution.source.TableSource;
import quern.planner.analysis.expression.Positions;
import quern.planner.analysis.plan.Plan;
import quern.planner.analysis.scope.Environment;
import quern.planner.analysis.scope.Relation;
import quern.planner.catalog.Catalog;
import quern.planner.catalog.FileOpener;
import quern.planner.catalog.Names;
import quern.planner.catalog.TableDefinition;

/** Finds what a table's name means: a name of a WITH clause, then the catalog's, then a file. */
final class TableBinder {
  private static final Set<String> FORMATS =
      Set.of("parquet", "csv", "json", "text", "orc", "avro", "xml", "delta");

  /** The names in a view mean what they do in the catalog of its reader. */
  private record Use(TableDefinition.View view, Catalog catalog) {}

  private final QueryBinder queries;

  private final FileOpener files;
  private final Map<TableDefinition, TableSource> sources = new HashMap<>();
  private final Map<Use, Function<Environment, Relation>> views = new HashMap<>();
  private final Set<Use> viewsBeingBound = new HashSet<>();

  TableBinder(QueryBinder queries, FileOpener files) {
    this.queries = queries;
    this.files = files;
  }

  Relation bind(List<String> name, Environment environment) {
    Catalog catalog = queries.expressions().catalog();
    String last = Iterables.getLast(name);
    Optional<Environment.LocalTable> local =
        environment
            .localTables()
            .filter(table -> name.size() == 1 && Names.same(table.name(), last))
            .findFirst();
    if (local.isPresent()) {
      return local.get().definition().apply(environment).qualified(name);
    }
    String first = Names.key(name.get(0));
    if (name.size() == 2 && FORMATS.contains(first) && catalog.schemas().find(first) == null) {
      return bind(new TableDefinition.Files(first, last, Map.of(), null));
    }
    TableDefinition table =
        catalog.table(
            name,
            environment.schema(),
            environment.localTables().map(Environment.LocalTable::name).toList());
    List<String> qualifier =
        catalog.isTemporaryView(name)
            ? name
            : List.of(Catalog.NAME, Catalog.schemaName(name, environment.schema()), last);
    return (table instanceof TableDefinition.View view ? use(view, name) : bind(table))
        .qualified(qualifier);
  }

  Relation bind(TableDefinition table) {
    if (table instanceof TableDefinition.View view) {
      return define(view).apply(Environment.top(view.schema()));
    }
    TableSource source = sources.computeIfAbsent(table, this::open);
    return Relation.named(Plan.scan(source, queries.symbols()), source.schema().names());
  }

  Map<TableDefinition, TableSource> sources() {
    return Map.copyOf(sources);
  }

  void forgetViews() {
    views.clear();
  }

  private TableSource open(TableDefinition table) {
    if (table instanceof TableDefinition.Stored stored) {
      return stored.snapshot();
    }
    return table instanceof TableDefinition.Cached cache
        ? files.open(cache)
        : files.open((TableDefinition.Files) table);
  }

  private Relation use(TableDefinition.View view, List<String> name) {
    Use use = new Use(view, queries.expressions().catalog());
    if (!viewsBeingBound.add(use)) {
      throw new QuernException(
          ErrorCode.INVALID_RECURSION, "The view " + Names.quoted(name) + " refers to itself");
    }
    try {
      if (!views.containsKey(use)) {
        views.put(use, define(view));
      }
      return views.get(use).apply(Environment.top(view.schema()));
    } catch (QuernException e) {
      throw Positions.inside("the view " + Names.quoted(name), e);
    } finally {
      viewsBeingBound.remove(use);
    }
  }

  private Function<Environment, Relation> define(TableDefinition.View view) {
    return queries
        .namedQueries()
        .define(
            Environment.top(view.schema()),
            inside ->
                queries
                    .bind(view.query(), inside)
                    .renamed(view.columnNames(), "The view", queries.symbols()));
  }
}
