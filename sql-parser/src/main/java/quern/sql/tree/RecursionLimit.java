package quern.sql.tree;

import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** The query of a recursive WITH item that says {@code MAX RECURSION LEVEL levels}. */
public final class RecursionLimit extends SyntaxNode {
  public final SqlNode query;
  public final int levels;

  public RecursionLimit(SqlParserPos pos, SqlNode query, int levels) {
    super(pos, query);
    this.query = query;
    this.levels = levels;
  }
}
