package quern.sql.tree;

import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** {@code table AS name (columns)}. */
public final class AliasedTable extends SyntaxNode {
  public final SqlNode table;
  public final String name;
  public final List<String> columns;

  public AliasedTable(SqlParserPos pos, SqlNode table, String name, List<String> columns) {
    super(pos, table);
    this.table = table;
    this.name = name;
    this.columns = List.copyOf(columns);
  }
}
