package quern.sql;

import java.io.Serializable;
import org.apache.calcite.sql.SqlNode;
import quern.error.ErrorCode;
import quern.error.QuernException;

/** A query or expression as it was written, which is the form in which a database stores it. */
public record SqlText(String text, Dialect dialect) implements Serializable {
  public SqlNode query() {
    if (parse(text) instanceof Statement.Query query) {
      return query.query();
    }
    throw new QuernException(
        ErrorCode.PARSE_SYNTAX_ERROR, "'" + Errors.excerpt(text) + "' is not a query");
  }

  public SqlNode expression() {
    return ((Statement.DeclareVariable) parse("DECLARE VARIABLE x = " + text)).value();
  }

  private Statement parse(String sql) {
    return ParsedStatement.parse(sql, dialect)
        .build(
            name -> {
              throw QuernException.unsupported(
                  "A computed IDENTIFIER in a definition that is kept");
            });
  }
}
