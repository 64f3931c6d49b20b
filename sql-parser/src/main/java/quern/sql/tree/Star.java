package quern.sql.tree;

import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.parser.SqlParserPos;

/** {@code *} or {@code t.*}: a select item, or an argument as in {@code count(*)}. */
public final class Star extends SyntaxNode {
  /** A table or a struct column; empty for a bare star. */
  public final List<String> qualifier;

  /** The columns of {@code EXCEPT (a, b)}. */
  public final List<SqlIdentifier> except;

  /** {@code REPLACE (x AS a)}: each takes the place of the column that its one alias names. */
  public final List<NamedExpression> replacements;

  public Star(
      SqlParserPos pos,
      List<String> qualifier,
      List<SqlIdentifier> except,
      List<NamedExpression> replacements) {
    super(pos, replacements);
    this.qualifier = List.copyOf(qualifier);
    this.except = List.copyOf(except);
    this.replacements = List.copyOf(replacements);
  }
}
