package quern.sql;

import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.Token;
import quern.sql.grammar.SqlLexer;

/**
 * A word, constant, symbol or comment of SQL text that need not be valid, for tools that colour,
 * complete or rewrite it.
 *
 * @param start the index of its first {@code char}
 * @param end the index after its last
 */
public record Lexeme(Kind kind, int start, int end) {
  /** A string, name or comment that is never closed runs to the end of the text. */
  public enum Kind {
    KEYWORD,
    NAME,
    STRING,
    NUMBER,
    COMMENT,
    SYMBOL
  }

  /** All of {@code text} but its spaces, in order. */
  public static List<Lexeme> split(String text, Dialect dialect) {
    List<Lexeme> lexemes = new ArrayList<>();
    Scanner scanner = new Scanner(text, dialect);
    int end = 0;
    int codePoints = 0;
    while (end < text.length()) {
      Token token = scanner.nextToken();
      int start = text.offsetByCodePoints(end, token.getStartIndex() - codePoints);
      // The scanner skips line comments as it does spaces.
      int comment = text.substring(end, start).indexOf("--");
      if (comment >= 0) {
        lexemes.add(new Lexeme(Kind.COMMENT, end + comment, start));
      }
      if (token.getType() == Token.EOF) {
        break;
      }
      codePoints = token.getStopIndex() + 1;
      end =
          Scanner.isUnclosed(token)
              ? text.length()
              : text.offsetByCodePoints(start, codePoints - token.getStartIndex());
      lexemes.add(new Lexeme(kindOf(token, dialect), start, end));
    }
    return lexemes;
  }

  /** The words that the grammar knows, in capitals and sorted. */
  public static List<String> keywords() {
    return Scanner.KEYWORDS.keySet().stream().sorted().toList();
  }

  /** Its part of the text that it came from. */
  public String in(String text) {
    return text.substring(start, end);
  }

  private static Kind kindOf(Token token, Dialect dialect) {
    char first = token.getText().charAt(0);
    if (first == '`' || (first == '"' && dialect == Dialect.STANDARD)) {
      return Kind.NAME;
    }
    if (Scanner.isUnclosed(token)) {
      return first == '/' ? Kind.COMMENT : Kind.STRING;
    }
    return switch (token.getType()) {
      case SqlLexer.WORD -> Kind.NAME;
      case SqlLexer.NUMBER -> Kind.NUMBER;
      case SqlLexer.BLOCK_COMMENT -> Kind.COMMENT;
      case SqlLexer.STRING, SqlLexer.DOUBLE_QUOTED, SqlLexer.RAW_STRING, SqlLexer.BINARY_STRING ->
          Kind.STRING;
      default -> token.getType() > SqlLexer.UNEXPECTED ? Kind.KEYWORD : Kind.SYMBOL;
    };
  }
}
