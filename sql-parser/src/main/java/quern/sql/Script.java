package quern.sql;

import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;
import quern.error.Position;
import quern.sql.grammar.SqlLexer;

/** Cuts text into statements at the semicolons outside strings, names and comments. */
public final class Script {
  private final String text;
  private final Source source;
  private Dialect dialect = Dialect.SPARK;
  private Scanner scanner;

  /**
   * One statement of a script.
   *
   * @param text the statement, without its semicolon
   * @param start where in the script it begins
   * @param terminated whether a semicolon ends it
   */
  public record Part(String text, Position start, boolean terminated) {}

  public Script(String text) {
    this.text = text;
    source = new Source(text, dialect);
    scanner = new Scanner(text, dialect);
  }

  /**
   * The next statement that is more than space and comments, or null at the end. Each call names
   * the dialect, since the statement before may have changed it.
   */
  public @Nullable Part next(Dialect current) {
    switchTo(current);
    Token first = scanner.nextToken();
    while (first.getType() == SqlLexer.SEMICOLON || first.getChannel() != Token.DEFAULT_CHANNEL) {
      first = scanner.nextToken();
    }
    if (first.getType() == Token.EOF) {
      return null;
    }
    Token end = first;
    boolean unclosed = false;
    while (end.getType() != Token.EOF && (end.getType() != SqlLexer.SEMICOLON || unclosed)) {
      unclosed |= Scanner.isUnclosed(end);
      end = scanner.nextToken();
    }
    return new Part(
        source.text(first.getStartIndex(), end.getStartIndex() - 1).stripTrailing(),
        new Position(first.getLine(), first.getCharPositionInLine() + 1),
        end.getType() != Token.EOF);
  }

  private void switchTo(Dialect current) {
    if (current != dialect) {
      Scanner old = scanner;
      dialect = current;
      scanner = new Scanner(text, dialect);
      scanner.getInputStream().seek(old.getCharIndex());
      scanner.setLine(old.getLine());
      scanner.setCharPositionInLine(old.getCharPositionInLine());
    }
  }
}
