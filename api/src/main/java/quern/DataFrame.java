package quern;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.execution.type.StructType;
import quern.planner.session.Command;
import quern.planner.session.Result;
import quern.planner.session.TextTable;
import quern.rdd.Cancellation;
import quern.rdd.CloseableIterator;

/** A statement's rows, which each action computes anew. A command has no rows or columns. */
public final class DataFrame {
  private static final int SHOWN_ROWS = 20;
  private static final int SHOWN_CHARACTERS = 20;

  private final @Nullable Command command;
  private final StructType schema;

  DataFrame(@Nullable Command command) {
    this.command = command;
    this.schema = command == null ? new StructType(List.of()) : command.schema();
  }

  public StructType schema() {
    return schema;
  }

  public String[] columns() {
    return schema.names().toArray(String[]::new);
  }

  public List<Row> collectAsList() {
    return toLocalIterator().toList();
  }

  /** The rows, computed as they are read. Close it if you stop before its end. */
  public CloseableIterator<Row> toLocalIterator() {
    return new RowIterator(execute(command));
  }

  public long count() {
    if (command == null || !command.isQuery()) {
      return collectAsList().size();
    }
    return new RowIterator(execute(command.counting())).toList().get(0).getLong(0);
  }

  /** Prints the first 20 rows, with long values cut short. */
  public void show() {
    show(SHOWN_ROWS, true);
  }

  public void show(int rows) {
    show(rows, true);
  }

  public void show(boolean truncate) {
    show(SHOWN_ROWS, truncate);
  }

  public void show(int rows, boolean truncate) {
    System.out.println(showString(rows, truncate));
  }

  /** Prints the plan. */
  public void explain() {
    System.out.println(query().explain());
  }

  /** The RDDs that give the rows, and their dependencies. All stages but the last are run. */
  public String toDebugString() {
    return query().toDebugString();
  }

  @Override
  public String toString() {
    return schema.fields().toString();
  }

  /** What {@link #show} prints, in Spark's layout. */
  String showString(int count, boolean truncate) {
    List<List<String>> rows = new ArrayList<>();
    boolean hasMore;
    try (Result result = execute(command)) {
      rows.add(result.schema().names());
      for (hasMore = result.next(); hasMore && rows.size() <= count; hasMore = result.next()) {
        rows.add(
            TextTable.cells(result).stream().map(cell -> truncate ? cut(cell) : cell).toList());
      }
    }
    TextTable table = new TextTable(rows, 3, "", column -> truncate);
    List<String> lines = new ArrayList<>(rows.stream().map(table::line).toList());
    lines.add(0, table.rule());
    lines.add(2, table.rule());
    lines.add(table.rule());
    lines.add(hasMore ? "only showing top " + count + (count == 1 ? " row" : " rows") : "");
    return String.join("\n", lines);
  }

  private static String cut(String cell) {
    return cell.codePointCount(0, cell.length()) <= SHOWN_CHARACTERS
        ? cell
        : cell.substring(0, cell.offsetByCodePoints(0, SHOWN_CHARACTERS - 3)) + "...";
  }

  private static Result execute(@Nullable Command command) {
    return command == null ? Result.count(0) : command.execute(new Cancellation());
  }

  private Command query() {
    if (command == null || !command.isQuery()) {
      throw new QuernException(ErrorCode.INVALID_ARGUMENT, "Only a query has a plan");
    }
    return command;
  }
}
