package quern.planner.analysis;

import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;
import quern.error.QuernException;
import quern.execution.QuerySettings;
import quern.execution.expr.Literal;
import quern.execution.type.DataType;
import quern.execution.type.StructType;
import quern.planner.catalog.Catalog;
import quern.planner.catalog.FileOpener;
import quern.planner.catalog.SqlFunction;
import quern.planner.catalog.TableDefinition;

/** Binds the queries and expressions of one statement. */
public final class Analyzer {
  /** The values of {@code parameters} are by {@link quern.sql.tree.Parameter#index}. */
  public Analyzer(
      Catalog catalog, FileOpener files, QuerySettings settings, List<Literal> parameters) {}

  public BoundQuery query(SqlNode query) {
    throw QuernException.unsupported("A query");
  }

  /**
   * A query whose rows are to be stored in a table: cast to its types, and in its columns' order.
   *
   * @param columns the columns that the query gives, the rest being NULL; none for all in order
   * @param byName whether the query's own column names say which columns it gives
   */
  public BoundQuery insertion(
      SqlNode query, StructType table, List<String> columns, boolean byName) {
    throw QuernException.unsupported("INSERT");
  }

  /** Checks the query of a new view, and gives the view's columns. */
  public StructType describe(TableDefinition table) {
    throw QuernException.unsupported("DESCRIBE");
  }

  /**
   * A query of one row and column, the value of {@code expression}, stored as {@code type} if
   * given.
   */
  public BoundQuery value(SqlNode expression, @Nullable DataType type) {
    throw QuernException.unsupported("A value");
  }

  /** Checks a function's body, and gives its result type. */
  public DataType check(SqlFunction function) {
    throw QuernException.unsupported("A SQL function");
  }
}
