package quern.jdbc;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import quern.sql.Dialect;
import quern.sql.Lexeme;

/** Turns JDBC's escapes in braces into SQL, and leaves all other braces for the parser. */
final class Escapes {
  private static final Map<String, String> SQL_BY_KEYWORD =
      Map.of(
          "d", "DATE", "ts", "TIMESTAMP", "fn", "", "oj", "", "escape", "ESCAPE", "limit", "LIMIT");

  private Escapes() {}

  static String translate(String sql, Dialect dialect) {
    if (sql.indexOf('{') < 0) {
      return sql;
    }
    List<Lexeme> lexemes = Lexeme.split(sql, dialect);
    StringBuilder translated = new StringBuilder();
    Deque<Boolean> openIsEscape = new ArrayDeque<>();
    int copied = 0;
    for (int i = 0; i < lexemes.size(); i++) {
      Lexeme brace = lexemes.get(i);
      if (brace.in(sql).equals("{") && i + 1 < lexemes.size()) {
        Lexeme keyword = lexemes.get(i + 1);
        String replacement = SQL_BY_KEYWORD.get(keyword.in(sql).toLowerCase(Locale.ROOT));
        openIsEscape.push(replacement != null);
        if (replacement != null) {
          // Spaces keep the columns that errors name, as far as they can.
          translated
              .append(sql, copied, brace.start())
              .append(" ".repeat(Math.max(keyword.end() - brace.start() - replacement.length(), 1)))
              .append(replacement);
          copied = keyword.end();
        }
      } else if (brace.in(sql).equals("}") && !openIsEscape.isEmpty() && openIsEscape.pop()) {
        translated.append(sql, copied, brace.start()).append(' ');
        copied = brace.end();
      }
    }
    return openIsEscape.isEmpty() ? translated.append(sql, copied, sql.length()).toString() : sql;
  }
}
