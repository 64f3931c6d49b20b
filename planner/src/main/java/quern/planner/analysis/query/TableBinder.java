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

  private final QueryBinder queries;
  private final Catalog catalog;
  private final FileOpener files;
  private final Map<TableDefinition, TableSource> sources = new HashMap<>();
  private final Map<TableDefinition.View, Function<Environment, Relation>> views = new HashMap<>();
  private final Set<TableDefinition.View> viewsBeingBound = new HashSet<>();

  TableBinder(QueryBinder queries, Catalog catalog, FileOpener files) {
    this.queries = queries;
    this.catalog = catalog;
    this.files = files;
  }

  Relation bind(List<String> name, Environment environment) {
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
      return bind(new TableDefinition.Files(first, last, Map.of(), null), last);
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
    return bind(table, "The view " + Names.quoted(name)).qualified(qualifier);
  }

  /** {@code title} names a view in messages. */
  Relation bind(TableDefinition table, String title) {
    if (table instanceof TableDefinition.View view) {
      return view(view, title);
    }
    TableSource source =
        sources.computeIfAbsent(
            table,
            unused ->
                table instanceof TableDefinition.Stored stored
                    ? stored.snapshot()
                    : files.open((TableDefinition.Files) table));
    return Relation.named(Plan.scan(source, queries.symbols()), source.schema().names());
  }

  private Relation view(TableDefinition.View view, String title) {
    Environment top = Environment.top(view.schema());
    Function<Environment, Relation> definition = views.get(view);
    if (definition == null) {
      if (!viewsBeingBound.add(view)) {
        throw new QuernException(ErrorCode.INVALID_RECURSION, title + " refers to itself");
      }
      try {
        definition =
            queries
                .namedQueries()
                .define(
                    top,
                    inside ->
                        queries
                            .bind(view.query(), inside)
                            .renamed(view.columnNames(), title, queries.symbols()));
      } finally {
        viewsBeingBound.remove(view);
      }
      views.put(view, definition);
    }
    return definition.apply(top);
  }
}
