package quern.execution.function.string;

import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.execution.ExecContext;
import quern.execution.function.CallSite;
import quern.execution.function.ParsedArgument;
import quern.execution.function.RowKernel;
import quern.execution.function.text.Needle;
import quern.execution.vector.Vector;

/** A regular expression of one call. Matching can take exponential time, so it can be cancelled. */
final class Regex {
  private static final String SPECIAL = "\\.[]{}()*+?^$|";

  private final Watched input;
  private final Source source;

  private interface Source {
    Matcher at(Vector[] arguments, int row);
  }

  /** The one that argument {@code index} gives. */
  Regex(CallSite site, int index) {
    input = new Watched(site.context());
    source = new ParsedArgument<>(site, index, Regex::compile)::at;
  }

  Regex(CallSite site, String fixed) {
    Matcher matcher = compile(fixed);
    input = new Watched(site.context());
    source = (arguments, row) -> matcher;
  }

  /** A matcher of {@code text}, valid until the next call. */
  Matcher on(String text, Vector[] arguments, int row) {
    input.text = text;
    return source.at(arguments, row).reset(input);
  }

  static boolean isValid(String pattern) {
    try {
      compile(pattern);
      return true;
    } catch (QuernException e) {
      return false;
    }
  }

  /** The only text that a pattern matches, if it is that simple. */
  static @Nullable Needle asPlainText(String pattern) {
    boolean escaped =
        pattern.length() == 2
            && pattern.charAt(0) == '\\'
            && SPECIAL.indexOf(pattern.charAt(1)) >= 0;
    if (!escaped && pattern.chars().anyMatch(letter -> SPECIAL.indexOf(letter) >= 0)) {
      return null;
    }
    return new Needle(pattern.substring(escaped ? 1 : 0).getBytes(StandardCharsets.UTF_8));
  }

  /** Java's matcher recurses for each repetition of a group, and offers no limit to set. */
  static RowKernel guarded(RowKernel kernel) {
    return (arguments, row, out) -> {
      try {
        kernel.apply(arguments, row, out);
      } catch (StackOverflowError e) {
        throw new QuernException(
                ErrorCode.LIMIT_EXCEEDED,
                "A group of the regex repeats too often for the stack, in a text of "
                    + Texts.bytes(arguments[0], row)
                    + " bytes")
            .withHint("Use a class such as [ab]* for (a|b)*, or a possessive repeat such as *+.");
      }
    };
  }

  private static Matcher compile(String pattern) {
    try {
      return Pattern.compile(pattern).matcher("");
    } catch (PatternSyntaxException e) {
      throw Texts.invalid("'" + pattern + "' is not a valid regex: " + e.getDescription());
    }
  }

  /** A text that checks for cancellation as it is read. */
  private static final class Watched implements CharSequence {
    private static final int READS_BETWEEN_CHECKS = 1 << 16;

    private final ExecContext context;
    private String text = "";
    private int reads;

    Watched(ExecContext context) {
      this.context = context;
    }

    @Override
    public char charAt(int index) {
      if ((++reads & (READS_BETWEEN_CHECKS - 1)) == 0) {
        context.checkCancelled();
      }
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.substring(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
