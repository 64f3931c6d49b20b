package quern.sql;

import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;
import quern.error.ErrorCode;
import quern.error.Position;
import quern.error.QuernException;

/** Errors at a place in the text. */
final class Errors {
  private Errors() {}

  static QuernException at(SqlParserPos pos, ErrorCode code, String problem) {
    return new QuernException(code, problem).at(position(pos));
  }

  static QuernException syntax(SqlParserPos pos, String problem) {
    return at(pos, ErrorCode.PARSE_SYNTAX_ERROR, problem);
  }

  static QuernException unsupported(SqlParserPos pos, String feature) {
    return QuernException.unsupported(feature).at(position(pos));
  }

  /** Enough of a user's text to recognise it by. */
  static String excerpt(String text) {
    return text.length() <= 60 ? text : text.substring(0, 57) + "...";
  }

  private static @Nullable Position position(SqlParserPos pos) {
    return pos.getLineNum() > 0 ? new Position(pos.getLineNum(), pos.getColumnNum()) : null;
  }
}
