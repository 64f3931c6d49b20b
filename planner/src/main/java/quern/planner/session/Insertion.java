package quern.planner.session;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.error.Suggestions;
import quern.planner.analysis.BoundQuery;
import quern.planner.catalog.Names;
import quern.sql.Statement;
import quern.sql.tree.Literal;
import quern.sql.tree.Operator;
import quern.sql.tree.Values;

/** Runs one INSERT. Defaults and the values of a PARTITION clause become columns of its query. */
final class Insertion {
  private final Run run;
  private final Statement.Insert insert;
  private final StoredTable table;

  Insertion(Run run, Statement.Insert insert, StoredTable table) {
    this.run = run;
    this.insert = insert;
    this.table = table;
  }

  static TableColumn column(List<TableColumn> columns, String name, SqlIdentifier table) {
    return columns.stream()
        .filter(column -> Names.same(column.name(), name))
        .findAny()
        .orElseThrow(
            () ->
                new QuernException(
                        ErrorCode.UNRESOLVED_COLUMN,
                        "The table "
                            + Names.quoted(table.names)
                            + " has no column "
                            + Names.quoted(name))
                    .at(Places.of(table))
                    .withHint(Suggestions.didYouMean(name, TableColumn.schema(columns).names())));
  }

  /** Returns the number of new rows. */
  long run() {
    Map<String, SqlNode> partition = partition();
    List<BoundQuery> queries = new ArrayList<>();
    if (insert.overwrite() && !partition.isEmpty()) {
      queries.add(run.analyzer().query(otherPartitions(partition)));
    }
    queries.add(Places.at(insert.table(), () -> newRows(partition)));
    long rows = table.write(run, queries, insert.overwrite());
    new Caching(run).uncacheViews();
    return rows;
  }

  private BoundQuery newRows(Map<String, SqlNode> partition) {
    List<String> given = new ArrayList<>(givenColumns(partition));
    SqlNode query =
        insert.query() instanceof Values values ? withDefaults(values, given) : insert.query();
    Set<String> givenKeys = given.stream().map(Names::key).collect(Collectors.toSet());
    Map<String, SqlNode> added = new LinkedHashMap<>(partition);
    for (TableColumn column : table.columns()) {
      if (column.defaultValue() != null && !givenKeys.contains(Names.key(column.name()))) {
        added.putIfAbsent(column.name(), column.defaultValue());
      }
    }
    if (added.isEmpty()) {
      return run.analyzer().insertion(query, table.schema(), insert.columns(), insert.byName());
    }
    given.addAll(added.keySet());
    return run.analyzer()
        .insertion(Queries.selectAll(query, added, null), table.schema(), given, false);
  }

  /** The table's columns that the statement's query gives, in the query's order. */
  private List<String> givenColumns(Map<String, SqlNode> partition) {
    if (insert.byName()) {
      return run.analyzer().query(insert.query()).schema().names();
    }
    return insert.columns().isEmpty()
        ? table.schema().names().stream().filter(name -> !partition.containsKey(name)).toList()
        : insert.columns();
  }

  /** Replaces each cell that is the word DEFAULT. */
  private Values withDefaults(Values values, List<String> given) {
    List<List<SqlNode>> rows = new ArrayList<>();
    for (List<SqlNode> row : values.rows) {
      List<SqlNode> cells = new ArrayList<>(row);
      for (int i = 0; i < Math.min(cells.size(), given.size()); i++) {
        if (cells.get(i) instanceof SqlIdentifier word
            && word.isSimple()
            && Names.same(word.getSimple(), "default")) {
          SqlNode value = column(table.columns(), given.get(i), insert.table()).defaultValue();
          cells.set(
              i,
              value != null
                  ? value
                  : new Literal(word.getParserPosition(), Literal.Type.NULL, "NULL"));
        }
      }
      rows.add(cells);
    }
    return new Values(values.getParserPosition(), rows);
  }

  /** The fixed values by their columns' own names. */
  private Map<String, SqlNode> partition() {
    Map<String, SqlNode> partition = new LinkedHashMap<>();
    insert
        .partition()
        .forEach(
            (name, value) ->
                partition.put(column(table.columns(), name, insert.table()).name(), value));
    return partition;
  }

  private SqlNode otherPartitions(Map<String, SqlNode> partition) {
    SqlParserPos pos = insert.table().getParserPosition();
    List<SqlNode> differences = new ArrayList<>();
    partition.forEach(
        (name, value) ->
            differences.add(
                Operator.NOT.call(
                    pos,
                    Operator.NULL_SAFE_EQUALS.call(pos, new SqlIdentifier(name, pos), value))));
    return Queries.selectAll(
        insert.table(),
        Map.of(),
        differences.size() == 1 ? differences.get(0) : Operator.OR.call(pos, differences));
  }
}
