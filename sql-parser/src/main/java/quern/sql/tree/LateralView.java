package quern.sql.tree;

import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** {@code input LATERAL VIEW [OUTER] generator name AS columns}. */
public final class LateralView extends SyntaxNode {
  public final SqlNode input;
  public final FunctionCall generator;
  public final boolean outer;
  public final @Nullable String name;
  public final List<String> columns;

  public LateralView(
      SqlParserPos pos,
      SqlNode input,
      FunctionCall generator,
      boolean outer,
      @Nullable String name,
      List<String> columns) {
    super(pos, input, generator);
    this.input = input;
    this.generator = generator;
    this.outer = outer;
    this.name = name;
    this.columns = List.copyOf(columns);
  }
}
