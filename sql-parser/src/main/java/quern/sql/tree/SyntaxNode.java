package quern.sql.tree;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlInternalOperator;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** An immutable node for a construct that Calcite lacks. Its operands are its child nodes. */
public abstract class SyntaxNode extends SqlCall {
  private final List<SqlNode> operands;

  /** Each of {@code children} is a node, null, or a list of those. */
  SyntaxNode(SqlParserPos pos, @Nullable Object... children) {
    super(pos);
    List<SqlNode> nodes = new ArrayList<>();
    flatten(Arrays.asList(children), nodes);
    operands = Collections.unmodifiableList(nodes);
  }

  @Override
  public final SqlKind getKind() {
    return SqlKind.OTHER;
  }

  @Override
  public final SqlOperator getOperator() {
    return new SqlInternalOperator(getClass().getSimpleName(), SqlKind.OTHER);
  }

  @Override
  public final List<SqlNode> getOperandList() {
    return operands;
  }

  private static void flatten(List<?> children, List<SqlNode> nodes) {
    for (Object child : children) {
      if (child instanceof SqlNode node) {
        nodes.add(node);
      } else if (child != null) {
        flatten((List<?>) child, nodes);
      }
    }
  }
}
