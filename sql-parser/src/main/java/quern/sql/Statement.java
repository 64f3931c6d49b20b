package quern.sql;

import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;
import quern.sql.tree.TypeName;

/** One statement. Its queries and expressions are the trees of {@link quern.sql.tree}. */
public sealed interface Statement {
  /** What CREATE does if the name is taken. */
  enum IfExists {
    FAIL,
    REPLACE,
    IGNORE
  }

  /** The kinds of thing that have names. */
  enum Kind {
    TABLE,
    VIEW,
    SCHEMA,
    FUNCTION,
    VARIABLE
  }

  /** A column of a new table, or a parameter of a new function. */
  record Column(
      String name,
      TypeName type,
      boolean nullable,
      @Nullable SqlNode defaultValue,
      @Nullable String comment) {}

  /** A statement that only reads, and gives rows. */
  sealed interface Reading extends Statement {}

  /** SELECT and its relatives. */
  record Query(SqlNode query) implements Reading {}

  /** {@code EXPLAIN [ANALYZE] query}. */
  record Explain(SqlNode query, boolean analyze) implements Reading {}

  /** {@code SHOW TABLES [IN schema] [LIKE pattern]} and the like. */
  record Show(
      Kind kind,
      @Nullable SqlIdentifier schema,
      @Nullable String pattern,
      boolean builtIn,
      boolean userDefined)
      implements Reading {}

  /** {@code SHOW COLUMNS IN table}. */
  record ShowColumns(SqlIdentifier table) implements Reading {}

  /** {@code DESCRIBE table}, where the table is a SqlIdentifier, a file or a query. */
  record Describe(SqlNode table) implements Reading {}

  /** {@code DESCRIBE FUNCTION name}. */
  record DescribeFunction(SqlIdentifier name) implements Reading {}

  /** {@code SET name}, or {@code SET} for all. */
  record ShowSettings(@Nullable String name) implements Reading {}

  /** {@code SET name = value}; also SET TIME ZONE, and RESET, whose value is null. */
  record ChangeSetting(String name, @Nullable String value) implements Statement {}

  /** RESET without a name. */
  record ResetSettings() implements Statement {}

  /** {@code CREATE VIEW name (columns) AS query}. */
  record CreateView(
      SqlIdentifier name, boolean temporary, IfExists ifExists, List<String> columns, SqlNode query)
      implements Statement {}

  /**
   * A table or view of existing files.
   *
   * @param columns none to take them from the files
   * @param options with keys in lower case, and without the path
   */
  record CreateFileTable(
      SqlIdentifier name,
      boolean temporary,
      IfExists ifExists,
      List<Column> columns,
      @Nullable String format,
      String path,
      Map<String, String> options)
      implements Statement {}

  /** A table that holds its rows. It has either columns or a query; partition columns go last. */
  record CreateTable(
      SqlIdentifier name,
      boolean temporary,
      IfExists ifExists,
      List<Column> columns,
      List<String> partitionColumns,
      @Nullable SqlNode query)
      implements Statement {}

  /** {@code CREATE SCHEMA name}. */
  record CreateSchema(SqlIdentifier name, IfExists ifExists) implements Statement {}

  /** {@code CREATE FUNCTION name(parameters) RETURNS type RETURN body}. */
  record CreateFunction(
      SqlIdentifier name,
      IfExists ifExists,
      List<Column> parameters,
      @Nullable TypeName returnType,
      SqlNode body)
      implements Statement {}

  /** {@code DECLARE VARIABLE name type DEFAULT value}, with the type, the value or both. */
  record DeclareVariable(
      SqlIdentifier name, IfExists ifExists, @Nullable TypeName type, SqlNode value)
      implements Statement {}

  /** {@code SET VARIABLE}: each name takes one column of the query's one row. */
  record SetVariables(List<SqlIdentifier> names, SqlNode query) implements Statement {}

  /**
   * {@code INSERT INTO} or {@code INSERT OVERWRITE}.
   *
   * @param partition the values that {@code PARTITION (a = 1)} gives to all rows, by column
   * @param columns the columns that the query gives; none for all
   */
  record Insert(
      SqlIdentifier table,
      boolean overwrite,
      Map<String, SqlNode> partition,
      List<String> columns,
      boolean byName,
      SqlNode query)
      implements Statement {}

  /** {@code TRUNCATE TABLE table}. */
  record Truncate(SqlIdentifier table) implements Statement {}

  /** {@code DROP kind [IF EXISTS] name [CASCADE]}. */
  record Drop(Kind kind, SqlIdentifier name, boolean ifExists, boolean cascade)
      implements Statement {}

  /** {@code USE schema}. */
  record Use(SqlIdentifier schema) implements Statement {}

  /** {@code CACHE TABLE table [AS query]}. */
  record Cache(SqlIdentifier table, @Nullable SqlNode query) implements Statement {}

  /** {@code UNCACHE TABLE [IF EXISTS] table}, or without a table, CLEAR CACHE. */
  record Uncache(@Nullable SqlIdentifier table, boolean ifExists) implements Statement {}

  /** {@code REFRESH TABLE table}. */
  record Refresh(SqlIdentifier table) implements Statement {}
}
