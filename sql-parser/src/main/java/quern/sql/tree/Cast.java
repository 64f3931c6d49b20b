package quern.sql.tree;

import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** {@code CAST(operand AS type)}, {@code operand::type} or {@code TRY_CAST}. */
public final class Cast extends SyntaxNode {
  public final SqlNode operand;
  public final TypeName type;
  public final boolean isTry;

  public Cast(SqlParserPos pos, SqlNode operand, TypeName type, boolean isTry) {
    super(pos, operand);
    this.operand = operand;
    this.type = type;
    this.isTry = isTry;
  }
}
