package quern.cli;

import java.util.List;
import java.util.function.Supplier;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import quern.sql.Dialect;
import quern.sql.Lexeme;

/** Tells the line editor when a statement is complete, and which word the cursor is in. */
record LineParser(Supplier<Dialect> dialect) implements Parser {
  @Override
  public ParsedLine parse(String line, int cursor, ParseContext context) {
    if (context == ParseContext.ACCEPT_LINE
        && !Prompt.isCommand(line)
        && !Shell.isComplete(line, dialect.get())) {
      throw new EOFError(-1, cursor, "A semicolon ends a statement");
    }
    return new Word(line, wordStart(line.substring(0, cursor)), cursor);
  }

  @Override
  public boolean isEscapeChar(char character) {
    return false;
  }

  /** A word is a name, a command, or what follows the opening quote of a string. */
  private int wordStart(String typed) {
    if (typed.startsWith(".")) {
      return typed.lastIndexOf(' ') + 1;
    }
    List<Lexeme> lexemes = Lexeme.split(typed, dialect.get());
    Lexeme last = lexemes.isEmpty() ? null : lexemes.get(lexemes.size() - 1);
    if (last == null || last.end() < typed.length()) {
      return typed.length();
    }
    return switch (last.kind()) {
      case KEYWORD, NAME, NUMBER -> last.start();
      case STRING -> last.start() + 1;
      case COMMENT, SYMBOL -> typed.length();
    };
  }

  /** The part of {@code line} that a completion replaces. */
  private record Word(String line, int start, int cursor) implements CompletingParsedLine {
    @Override
    public String word() {
      return line.substring(start, cursor);
    }

    @Override
    public int wordCursor() {
      return cursor - start;
    }

    @Override
    public int wordIndex() {
      return 0;
    }

    @Override
    public List<String> words() {
      return List.of(word());
    }

    @Override
    public CharSequence escape(CharSequence candidate, boolean complete) {
      return candidate;
    }

    @Override
    public int rawWordCursor() {
      return wordCursor();
    }

    @Override
    public int rawWordLength() {
      return wordCursor();
    }
  }
}
