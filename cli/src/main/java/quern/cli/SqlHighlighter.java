package quern.cli;

import java.util.function.Supplier;
import org.jline.reader.LineReader;
import org.jline.reader.impl.DefaultHighlighter;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;
import quern.sql.Dialect;
import quern.sql.Lexeme;

/** Colours a statement as it is typed. */
final class SqlHighlighter extends DefaultHighlighter {
  private final Supplier<Dialect> dialect;

  SqlHighlighter(Supplier<Dialect> dialect) {
    this.dialect = dialect;
  }

  @Override
  public AttributedString highlight(LineReader reader, String text) {
    // JLine's own marks a search's matches and a selection, and makes control characters visible.
    AttributedString marked = super.highlight(reader, text);
    if (Prompt.isCommand(text) || !marked.equals(new AttributedString(text))) {
      return marked;
    }
    AttributedStringBuilder coloured = new AttributedStringBuilder();
    for (Lexeme lexeme : Lexeme.split(text, dialect.get())) {
      coloured.append(text, coloured.length(), lexeme.start());
      coloured.append(lexeme.in(text), styleOf(lexeme.kind()));
    }
    return coloured.append(text, coloured.length(), text.length()).toAttributedString();
  }

  private static AttributedStyle styleOf(Lexeme.Kind kind) {
    return switch (kind) {
      case KEYWORD -> AttributedStyle.BOLD.foreground(AttributedStyle.BLUE);
      case STRING -> AttributedStyle.DEFAULT.foreground(AttributedStyle.GREEN);
      case NUMBER -> AttributedStyle.DEFAULT.foreground(AttributedStyle.MAGENTA);
      case COMMENT -> AttributedStyle.DEFAULT.faint();
      case NAME, SYMBOL -> AttributedStyle.DEFAULT;
    };
  }
}
