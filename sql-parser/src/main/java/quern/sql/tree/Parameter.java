package quern.sql.tree;

import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** {@code ?} or {@code :name}. */
public final class Parameter extends SyntaxNode {
  /** Null for {@code ?}. */
  public final @Nullable String name;

  /** The parameter's place in the statement, from 0. Uses of one name share it. */
  public final int index;

  public Parameter(SqlParserPos pos, @Nullable String name, int index) {
    super(pos);
    this.name = name;
    this.index = index;
  }
}
