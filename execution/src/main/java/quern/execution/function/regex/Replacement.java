package quern.execution.function.regex;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.execution.vector.VectorBuilder;

/** What takes the place of a match, written as for {@link Matcher#appendReplacement}. */
final class Replacement {
  private static final Pattern PART =
      Pattern.compile("(?s)([^\\\\$]+)|\\\\(.)|\\$(\\d)|\\$\\{([a-zA-Z][a-zA-Z0-9]*)}");
  private static final int NO_GROUP = -1;

  private record Part(int group, String text, byte[] utf8) {}

  private final String source;
  private final List<Part> parts = new ArrayList<>();
  private final List<String> names = new ArrayList<>();

  private int groups = -1;

  /** As in Java, a fault shows only when there is a match. */
  private @Nullable String fault;

  Replacement(String source) {
    this.source = source;
  }

  /**
   * Prepares for a pattern with {@code groupCount} groups, on which the meaning of {@code $12}
   * depends. Gives the named groups that it uses, which a match must list after its numbered ones.
   */
  List<String> namesFor(int groupCount) {
    if (groups != groupCount) {
      groups = groupCount;
      parse();
    }
    return names;
  }

  private void parse() {
    parts.clear();
    names.clear();
    fault = null;
    Matcher part = PART.matcher(source);
    for (int at = 0; at < source.length() && fault == null; ) {
      if (!part.region(at, source.length()).lookingAt()) {
        fault = "a $ needs a group after it, and a backslash a character";
      } else if (part.group(3) != null) {
        at = addNumberedGroup(part.start(3));
      } else if (part.group(4) != null) {
        names.add(part.group(4));
        addGroup(groups + names.size());
        at = part.end();
      } else {
        String text = part.group(part.group(1) == null ? 2 : 1);
        parts.add(new Part(NO_GROUP, text, text.getBytes(UTF_8)));
        at = part.end();
      }
    }
  }

  /** Appends the text with each match replaced. */
  void replaceAll(Matches matches, VectorBuilder out) {
    if (fault != null && matches.count() > 0) {
      throw new QuernException(
              ErrorCode.INVALID_PARAMETER_VALUE,
              "'" + source + "' is not a valid replacement: " + fault)
          .withHint("Write a literal $ or backslash with a backslash before it.");
    }
    int done = matches.textStart();
    for (int match = 0; match < matches.count(); match++) {
      matches.addPiece(done, matches.start(match, 0), out);
      for (int i = 0; i < parts.size(); i++) {
        Part part = parts.get(i);
        if (part.group() == NO_GROUP) {
          matches.addText(part.text(), part.utf8(), out);
        } else {
          matches.addPiece(
              matches.start(match, part.group()), matches.end(match, part.group()), out);
        }
      }
      done = matches.end(match, 0);
    }
    matches.appendPiece(done, matches.textEnd(), out);
  }

  /** Takes as many digits as still name a group, and gives the place after them. */
  private int addNumberedGroup(int start) {
    int group = source.charAt(start) - '0';
    int at = start + 1;
    for (; at < source.length(); at++) {
      int digit = source.charAt(at) - '0';
      if (digit < 0 || digit > 9 || group * 10 + digit > groups) {
        break;
      }
      group = group * 10 + digit;
    }
    if (group > groups) {
      fault = "there is no group " + group;
    }
    addGroup(group);
    return at;
  }

  private void addGroup(int group) {
    parts.add(new Part(group, "", new byte[0]));
  }
}
