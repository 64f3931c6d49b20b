package quern.sql;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Takes the quotes off strings and names. */
final class Strings {
  private static final Pattern NUMERIC_ESCAPE =
      Pattern.compile("u\\p{XDigit}{4}|U\\p{XDigit}{8}|[01][0-7]{2}");

  private Strings() {}

  /** The text between the quotes, where a doubled quote is one. */
  static String unquote(String quoted) {
    String quote = quoted.substring(0, 1);
    return quoted.substring(1, quoted.length() - 1).replace(quote + quote, quote);
  }

  /** As {@link #unquote}, and with Spark's backslash escapes. */
  static String unescape(String quoted, SqlParserPos pos) {
    if (quoted.indexOf('\\') < 0) {
      return unquote(quoted);
    }
    StringBuilder value = new StringBuilder();
    Matcher numeric = NUMERIC_ESCAPE.matcher(quoted);
    int end = quoted.length() - 1;
    int i = 1;
    while (i < end) {
      char c = quoted.charAt(i);
      if (c != '\\') {
        value.append(c);
        i += c == quoted.charAt(0) ? 2 : 1;
      } else if (numeric.region(i + 1, end).lookingAt()) {
        value.appendCodePoint(codePoint(numeric.group(), pos));
        i = numeric.end();
      } else {
        value.append(escaped(quoted.charAt(i + 1)));
        i += 2;
      }
    }
    return value.toString();
  }

  private static int codePoint(String escape, SqlParserPos pos) {
    long codePoint =
        escape.length() == 3 ? Long.parseLong(escape, 8) : Long.parseLong(escape.substring(1), 16);
    if (codePoint > Character.MAX_CODE_POINT) {
      throw Errors.syntax(pos, "The escape \\" + escape + " is not a Unicode character");
    }
    return (int) codePoint;
  }

  private static String escaped(char c) {
    return switch (c) {
      case '0' -> "\0";
      case 'b' -> "\b";
      case 'n' -> "\n";
      case 'r' -> "\r";
      case 't' -> "\t";
      case 'Z' -> "\032";
      // These two keep their backslash, for LIKE to read.
      case '%', '_' -> "\\" + c;
      default -> String.valueOf(c);
    };
  }
}
