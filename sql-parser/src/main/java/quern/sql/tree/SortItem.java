package quern.sql.tree;

import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** A sort key. Where the text leaves it open, NULLs are first if it ascends and else last. */
public final class SortItem extends SyntaxNode {
  public final SqlNode expression;
  public final boolean descending;
  public final boolean nullsFirst;

  public SortItem(SqlParserPos pos, SqlNode expression, boolean descending, boolean nullsFirst) {
    super(pos, expression);
    this.expression = expression;
    this.descending = descending;
    this.nullsFirst = nullsFirst;
  }
}
