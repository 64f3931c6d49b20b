package quern.sql.tree;

import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** {@code name => value}, as an argument of a function. */
public final class NamedArgument extends SyntaxNode {
  public final String name;
  public final SqlNode value;

  public NamedArgument(SqlParserPos pos, String name, SqlNode value) {
    super(pos, value);
    this.name = name;
    this.value = value;
  }
}
