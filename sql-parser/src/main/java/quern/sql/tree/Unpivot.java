package quern.sql.tree;

import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** {@code input UNPIVOT (valueColumns FOR nameColumn IN (groups))}. */
public final class Unpivot extends SyntaxNode {
  /** The columns that make one row, and the label that replaces their names. */
  public record Group(List<SqlIdentifier> columns, @Nullable String label) {}

  public final SqlNode input;
  public final boolean includeNulls;
  public final List<String> valueColumns;
  public final String nameColumn;
  public final List<Group> groups;

  public Unpivot(
      SqlParserPos pos,
      SqlNode input,
      boolean includeNulls,
      List<String> valueColumns,
      String nameColumn,
      List<Group> groups) {
    super(pos, input);
    this.input = input;
    this.includeNulls = includeNulls;
    this.valueColumns = List.copyOf(valueColumns);
    this.nameColumn = nameColumn;
    this.groups = List.copyOf(groups);
  }
}
