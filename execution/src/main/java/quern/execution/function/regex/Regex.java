package quern.execution.function.regex;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.execution.ExecContext;
import quern.execution.memory.Buffer;
import quern.execution.vector.Vector;

/**
 * A regular expression in one task. {@link ByteMatcher} finds its matches where it can, and Java's
 * matcher elsewhere. Matching can take exponential time, so it can be cancelled.
 */
final class Regex {
  static final int ALL = Integer.MAX_VALUE;

  /** Compiling for bytes costs about as much as Java takes for this many short texts. */
  private static final int TEXTS_BEFORE_COMPILING = 100;

  /** A text may keep {@link ByteMatcher} busy for milliseconds, and a batch has thousands. */
  private static final int TEXTS_BETWEEN_CHECKS = 16;

  private final ExecContext context;
  private final Matcher matcher;
  private final int groups;
  private final Watched input;
  private final Matches matches = new Matches();
  private @Nullable ByteMatcher onBytes;
  private long texts;

  Regex(String pattern, ExecContext context) {
    this.context = context;
    this.matcher = compile(pattern).matcher("");
    this.groups = matcher.groupCount();
    this.input = new Watched(context);
  }

  static boolean isValid(String pattern) {
    try {
      compile(pattern);
      return true;
    } catch (QuernException e) {
      return false;
    }
  }

  String pattern() {
    return matcher.pattern().pattern();
  }

  int groups() {
    return groups;
  }

  /**
   * The first {@code most} matches in a row. All of these results are valid until the next call.
   */
  Matches find(Vector text, int row, int most) {
    return find(text.data(), text.start(row), text.end(row), most);
  }

  Matches find(Buffer data, int start, int end, int most) {
    if (++texts == TEXTS_BEFORE_COMPILING) {
      onBytes = ByteMatcher.compile(pattern(), groups);
    }
    if (texts % TEXTS_BETWEEN_CHECKS == 0) {
      context.checkCancelled();
    }
    matches.reset(data, start, end);
    if (onBytes != null && onBytes.find(data, start, end, most, matches)) {
      return matches;
    }
    byte[] bytes = new byte[end - start];
    data.getBytes(start, bytes, 0, bytes.length);
    return find(new String(bytes, UTF_8), most);
  }

  Matches find(String text, int most) {
    return find(text, 0, most, List.of());
  }

  /**
   * Matches from the char {@code from} on, with the groups of these names after the numbered ones.
   */
  Matches find(String text, int from, int most, List<String> names) {
    input.text = text;
    matches.reset(text);
    matcher.reset(input).region(from, text.length());
    int[] marks = new int[2 * (1 + groups + names.size())];
    while (matches.count() < most && findNext()) {
      for (int group = 0; group <= groups; group++) {
        marks[2 * group] = matcher.start(group);
        marks[2 * group + 1] = matcher.end(group);
      }
      for (int i = 0; i < names.size(); i++) {
        markNamed(names.get(i), marks, 2 * (1 + groups + i));
      }
      matches.add(marks);
    }
    return matches;
  }

  /** Java's matcher recurses for each repetition of a group, and offers no limit to set. */
  private boolean findNext() {
    try {
      return matcher.find();
    } catch (StackOverflowError e) {
      throw new QuernException(
              ErrorCode.LIMIT_EXCEEDED,
              "A group of the regex repeats too often for the stack, in a text of "
                  + input.length()
                  + " characters")
          .withHint("Use a class such as [ab]* for (a|b)*, or a possessive repeat such as *+.");
    }
  }

  private void markNamed(String name, int[] marks, int slot) {
    try {
      marks[slot] = matcher.start(name);
      marks[slot + 1] = matcher.end(name);
    } catch (IllegalArgumentException e) {
      throw noGroup(name);
    }
  }

  QuernException noGroup(Object group) {
    return new QuernException(
            ErrorCode.INVALID_PARAMETER_VALUE,
            "The regex '" + pattern() + "' has no group " + group)
        .withHint("Group 0 is the whole match.");
  }

  private static Pattern compile(String pattern) {
    try {
      return Pattern.compile(pattern);
    } catch (PatternSyntaxException e) {
      throw new QuernException(
          ErrorCode.INVALID_PARAMETER_VALUE,
          "'" + pattern + "' is not a valid regex: " + e.getDescription());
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
