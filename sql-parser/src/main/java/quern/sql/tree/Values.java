package quern.sql.tree;

import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** {@code VALUES (1, 2), (3, 4)}: a query, and a table. Rows may differ in length. */
public final class Values extends SyntaxNode {
  /** A cell is an expression, or a {@link NamedExpression} if it has an alias. */
  public final List<List<SqlNode>> rows;

  public Values(SqlParserPos pos, List<List<SqlNode>> rows) {
    super(pos, rows);
    this.rows = List.copyOf(rows);
  }
}
