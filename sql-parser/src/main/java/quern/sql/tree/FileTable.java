package quern.sql.tree;

import org.apache.calcite.sql.parser.SqlParserPos;

/** {@code FROM 'data/*.parquet'}. */
public final class FileTable extends SyntaxNode {
  public final String path;

  public FileTable(SqlParserPos pos, String path) {
    super(pos);
    this.path = path;
  }
}
