package quern.sql.tree;

import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** {@code input TABLESAMPLE (x PERCENT) REPEATABLE (seed)}. {@code (n ROWS)} is a LIMIT instead. */
public final class Sample extends SyntaxNode {
  public final SqlNode input;

  /** From 0 to 1. */
  public final double fraction;

  public final @Nullable Long seed;

  public Sample(SqlParserPos pos, SqlNode input, double fraction, @Nullable Long seed) {
    super(pos, input);
    this.input = input;
    this.fraction = fraction;
    this.seed = seed;
  }
}
