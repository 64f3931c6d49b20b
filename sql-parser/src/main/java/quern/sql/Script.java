package quern.sql;

import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.Token;
import quern.error.Position;
import quern.sql.grammar.SqlLexer;

/** Cuts text into statements at the semicolons outside strings, names and comments. */
public final class Script {
  private Script() {}

  /**
   * One statement of a script.
   *
   * @param text the statement, without its semicolon
   * @param start where in the script it begins
   * @param terminated whether a semicolon ends it
   */
  public record Part(String text, Position start, boolean terminated) {}

  /** The statements of {@code script}, leaving out those that are only space and comments. */
  public static List<Part> split(String script, Dialect dialect) {
    List<Part> parts = new ArrayList<>();
    Source source = new Source(script, dialect);
    Scanner scanner = new Scanner(script, dialect);
    Token first = null;
    boolean unclosed = false;
    while (true) {
      Token token = scanner.nextToken();
      boolean atEnd = token.getType() == Token.EOF;
      unclosed |= Scanner.isUnclosed(token);
      if (atEnd || (token.getType() == SqlLexer.SEMICOLON && !unclosed)) {
        if (first != null) {
          String text = source.text(first.getStartIndex(), token.getStartIndex() - 1);
          Position start = new Position(first.getLine(), first.getCharPositionInLine() + 1);
          parts.add(new Part(text.stripTrailing(), start, !atEnd));
        }
        if (atEnd) {
          return parts;
        }
        first = null;
      } else if (first == null && token.getChannel() == Token.DEFAULT_CHANNEL) {
        first = token;
      }
    }
  }
}
