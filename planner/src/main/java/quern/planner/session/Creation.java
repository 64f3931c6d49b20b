package quern.planner.session;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.execution.type.DataType;
import quern.execution.type.StructType;
import quern.planner.analysis.BoundQuery;
import quern.planner.catalog.Catalog;
import quern.planner.catalog.Names;
import quern.planner.catalog.Namespace;
import quern.planner.catalog.SqlFunction;
import quern.planner.catalog.TableDefinition;
import quern.planner.catalog.TypeNames;
import quern.sql.Statement;
import quern.sql.Statement.IfExists;
import quern.sql.tree.TypeName;

/** Runs the CREATE statements and DECLARE. Each checks its object before anyone can use it. */
final class Creation {
  private final Run run;
  private final Catalog catalog;

  Creation(Run run) {
    this.run = run;
    this.catalog = run.catalog();
  }

  static void checkDistinct(List<String> names, SqlIdentifier owner) {
    Set<String> seen = new HashSet<>();
    for (String name : names) {
      if (!seen.add(Names.key(name))) {
        throw new QuernException(
                ErrorCode.DUPLICATE_NAME, "The name " + Names.quoted(name) + " occurs twice")
            .at(Places.of(owner))
            .withHint("Give each a name of its own.");
      }
    }
  }

  /** Creates anything but a table in memory. */
  void create(Statement statement) {
    if (statement instanceof Statement.CreateView create) {
      view(create);
    } else if (statement instanceof Statement.CreateFileTable create) {
      fileTable(create);
    } else if (statement instanceof Statement.CreateSchema create) {
      Changes.schemaName(create.name());
      add(catalog.schemas(), create.name(), create.ifExists(), Catalog.newSchema());
    } else if (statement instanceof Statement.CreateFunction create) {
      function(create);
    } else {
      Statement.DeclareVariable declare = (Statement.DeclareVariable) statement;
      add(
          catalog.variables(),
          declare.name(),
          declare.ifExists(),
          run.value(declare.value(), resolve(declare.type())));
    }
  }

  /** Returns the number of rows in the new table. */
  long table(Statement.CreateTable create) {
    Namespace<TableDefinition> namespace = namespace(create.name(), create.temporary(), false);
    String name = Places.last(create.name());
    if (create.ifExists() == IfExists.IGNORE && namespace.find(name) != null) {
      return 0;
    }
    SqlNode query = create.query();
    BoundQuery bound = query == null ? null : run.analyzer().query(query);
    List<TableColumn> columns =
        bound == null
            ? declared(create.columns())
            : bound.schema().fields().stream().map(TableColumn::of).toList();
    checkDistinct(TableColumn.schema(columns).names(), create.name());
    StoredTable table = new StoredTable(run.database(), name, partitionsLast(columns, create));
    try {
      if (query != null
          && (create.ifExists() == IfExists.REPLACE || namespace.find(name) == null)) {
        boolean inOrder = table.columns().equals(columns);
        table.write(
            run,
            List.of(
                inOrder
                    ? requireNonNull(bound)
                    : run.analyzer().insertion(query, table.schema(), List.of(), true)),
            false);
      }
      CachedTable.release(add(namespace, create.name(), create.ifExists(), table));
      return table.rows();
    } catch (RuntimeException e) {
      table.drop();
      throw e;
    }
  }

  private List<TableColumn> declared(List<Statement.Column> definitions) {
    List<TableColumn> columns = definitions.stream().map(TableColumn::of).toList();
    for (TableColumn column : columns) {
      if (column.defaultValue() != null) {
        refuseParameters("a column's default");
        run.value(column.defaultValue(), column.field().type());
      }
    }
    return columns;
  }

  private static List<TableColumn> partitionsLast(
      List<TableColumn> columns, Statement.CreateTable create) {
    List<TableColumn> ordered = new ArrayList<>(columns);
    for (String name : create.partitionColumns()) {
      TableColumn column = Insertion.column(columns, name, create.name());
      ordered.remove(column);
      ordered.add(column);
    }
    return List.copyOf(ordered);
  }

  private void view(Statement.CreateView create) {
    refuseParameters("a view");
    Namespace<TableDefinition> namespace = namespace(create.name(), create.temporary(), true);
    TableDefinition view =
        new TableDefinition.View(create.query(), create.columns(), catalog.currentSchema());
    checkDistinct(
        Places.at(create.name(), () -> run.analyzer().describe(view)).names(), create.name());
    CachedTable.release(
        addChecked(
            namespace,
            create.name(),
            create.ifExists(),
            view,
            () -> run.analyzer().describe(view)));
  }

  private void fileTable(Statement.CreateFileTable create) {
    Namespace<TableDefinition> namespace = namespace(create.name(), create.temporary(), false);
    StructType schema =
        create.columns().isEmpty() ? null : TableColumn.schema(declared(create.columns()));
    TableDefinition files =
        new TableDefinition.Files(create.format(), create.path(), create.options(), schema);
    checkDistinct(run.analyzer().describe(files).names(), create.name());
    CachedTable.release(add(namespace, create.name(), create.ifExists(), files));
  }

  private void function(Statement.CreateFunction create) {
    refuseParameters("a function");
    SqlIdentifier name = create.name();
    if (name.names.size() > 1) {
      throw QuernException.unsupported("A function in a schema").at(Places.of(name));
    }
    checkDistinct(create.parameters().stream().map(Statement.Column::name).toList(), name);
    List<SqlFunction.Parameter> parameters =
        create.parameters().stream()
            .map(
                parameter ->
                    new SqlFunction.Parameter(
                        parameter.name(),
                        TypeNames.resolve(parameter.type()),
                        parameter.defaultValue()))
            .toList();
    SqlFunction function = new SqlFunction(parameters, resolve(create.returnType()), create.body());
    run.analyzer().check(function);
    addChecked(
        catalog.functions(),
        name,
        create.ifExists(),
        function,
        () -> run.analyzer().check(function));
  }

  /** Where a new table or view goes. */
  private Namespace<TableDefinition> namespace(
      SqlIdentifier name, boolean temporary, boolean isView) {
    if (!temporary) {
      return Places.at(name, () -> catalog.schemaOf(name.names));
    }
    if (name.names.size() > 1) {
      throw new QuernException(
              ErrorCode.INVALID_QUERY,
              "A temporary " + (isView ? "view" : "table") + " lies in no schema")
          .at(Places.of(name))
          .withHint("Give it a name of one part.");
    }
    return catalog.temporaryViews();
  }

  /**
   * As {@link #add}, but checks a replacement in its place, where it may turn out to use itself.
   */
  private <T> @Nullable T addChecked(
      Namespace<T> namespace, SqlIdentifier name, IfExists ifExists, T value, Supplier<?> check) {
    T old = add(namespace, name, ifExists, value);
    if (old != null && ifExists == IfExists.REPLACE) {
      try {
        Places.at(name, check);
      } catch (RuntimeException e) {
        namespace.put(Places.last(name), old);
        throw e;
      }
    }
    return old;
  }

  /** Adds {@code value}, and returns what is left over: the object that it replaced, or itself. */
  private <T> @Nullable T add(
      Namespace<T> namespace, SqlIdentifier name, IfExists ifExists, T value) {
    String last = Places.last(name);
    if (ifExists == IfExists.REPLACE) {
      checkSameKind(namespace, name, value);
      new Caching(run).uncacheViews();
      return namespace.put(last, value);
    }
    if (ifExists == IfExists.IGNORE) {
      return namespace.createIfAbsent(last, value) ? null : value;
    }
    try {
      namespace.create(last, value);
      return null;
    } catch (QuernException e) {
      throw e.at(Places.of(name));
    }
  }

  /** A view that replaced a schema's table would silently destroy its rows. */
  private void checkSameKind(Namespace<?> namespace, SqlIdentifier name, Object value) {
    if (!namespace.equals(catalog.temporaryViews())
        && value instanceof TableDefinition.View
        && namespace.find(Places.last(name)) instanceof StoredTable) {
      throw Changes.wrongKind(name, "a table, which a view cannot replace")
          .withHint("Drop it first.");
    }
  }

  private void refuseParameters(String owner) {
    if (run.hasParameters()) {
      throw QuernException.unsupported("A parameter in the definition of " + owner);
    }
  }

  private static @Nullable DataType resolve(@Nullable TypeName type) {
    return type == null ? null : TypeNames.resolve(type);
  }
}
