package quern.sql.tree;

import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** An expression with the names that it was given: a select item, or a field of a row. */
public final class NamedExpression extends SyntaxNode {
  public final SqlNode expression;

  /** None, one, or for a generator several. */
  public final List<String> aliases;

  /** The expression as it was written. */
  public final String text;

  public NamedExpression(SqlParserPos pos, SqlNode expression, List<String> aliases, String text) {
    super(pos, expression);
    this.expression = expression;
    this.aliases = List.copyOf(aliases);
    this.text = text;
  }
}
