package quern.execution.function.json;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import quern.execution.vector.Vector;
import quern.execution.vector.VectorBuilder;

/**
 * Follows a path without wildcards through the bytes of strict JSON, to a value that needs no
 * rewriting. It gives up on anything else, malformed text too, which a parser must then read.
 */
final class PlainJson {
  private static final int GIVE_UP = -1;

  /** The step of a value that the path does not lead through. */
  private static final int ASIDE = -1;

  // Well within the parser's limits.
  private static final int DEEPEST = 64;
  private static final int LONGEST_TOKEN = 500;

  private static final List<String> WORDS = List.of("true", "false", "null");

  /** For each step a name, which is empty where it has an index. */
  private final byte[][] names;

  private final int[] indexes;
  private byte[] text = {};
  private int end;
  private int foundStart;
  private int foundEnd;
  private boolean sawEscape;

  PlainJson(List<JsonPath.Step> steps) {
    this.indexes = steps.stream().mapToInt(JsonPath.Step::index).toArray();
    this.names = new byte[steps.size()][];
    for (int i = 0; i < indexes.length; i++) {
      String name = steps.get(i).name();
      names[i] = name == null ? new byte[0] : name.getBytes(StandardCharsets.UTF_8);
    }
  }

  /** Appends what the path leads to, or NULL, unless it gives up. */
  boolean extract(Vector texts, int row, VectorBuilder out) {
    end = texts.end(row) - texts.start(row);
    if (text.length <= end) {
      text = new byte[end + 1];
    }
    texts.data().getBytes(texts.start(row), text, 0, end);
    // No token takes this byte, so no loop needs to watch for the end.
    text[end] = 0;
    foundStart = -1;
    if (value(skipSpace(0), 0, 0) != end) {
      return false;
    }
    if (foundStart < 0) {
      out.appendNull();
    } else {
      out.appendString(new String(text, foundStart, foundEnd - foundStart, StandardCharsets.UTF_8));
    }
    return true;
  }

  /** Takes a value that {@code step} steps have led to, and the space after it. */
  private int value(int at, int step, int depth) {
    byte first = text[at];
    boolean isTarget = step == names.length;
    int after;
    if (first == '{' || first == '[') {
      after = isTarget || depth == DEEPEST ? GIVE_UP : children(at, step, depth + 1);
    } else if (first == '"') {
      after = string(at);
      after = isTarget ? found(!sawEscape, at + 1, after - 1, after) : after;
    } else if (first == '-' || isDigit(at)) {
      after = number(at);
      after =
          isTarget
              ? found(
                  digits(first == '-' ? at + 1 : at) == after
                      && !(first == '-' && text[at + 1] == '0'),
                  at,
                  after,
                  after)
              : after;
    } else {
      after = word(at);
      after = isTarget ? found(first != 'n', at, after, after) : after;
    }
    return after == GIVE_UP ? GIVE_UP : skipSpace(after);
  }

  private int found(boolean standsAsItIs, int from, int to, int after) {
    foundStart = from;
    foundEnd = to;
    return standsAsItIs ? after : GIVE_UP;
  }

  private int children(int start, int step, int depth) {
    boolean isObject = text[start] == '{';
    int closer = isObject ? '}' : ']';
    int at = skipSpace(start + 1);
    if (text[at] == closer) {
      return at + 1;
    }
    for (int index = 0; ; index++) {
      boolean onPath = step != ASIDE && foundStart < 0 && isObject == (names[step].length > 0);
      if (isObject) {
        int after = text[at] == '"' ? string(at) : GIVE_UP;
        if (after == GIVE_UP || sawEscape || after - at > LONGEST_TOKEN) {
          return GIVE_UP;
        }
        onPath =
            onPath && Arrays.equals(text, at + 1, after - 1, names[step], 0, names[step].length);
        at = skipSpace(after);
        if (text[at] != ':') {
          return GIVE_UP;
        }
        at = skipSpace(at + 1);
      } else {
        onPath = onPath && index == indexes[step];
      }
      at = value(at, onPath ? step + 1 : ASIDE, depth);
      if (at == GIVE_UP || text[at] != ',') {
        return at != GIVE_UP && text[at] == closer ? at + 1 : GIVE_UP;
      }
      at = skipSpace(at + 1);
    }
  }

  private int string(int start) {
    sawEscape = false;
    int at = start + 1;
    for (; text[at] != '"'; at++) {
      if (text[at] == '\\') {
        sawEscape = true;
        if ("\"\\/bfnrt".indexOf(text[++at]) < 0) {
          return GIVE_UP;
        }
      } else if (text[at] == 0) {
        return GIVE_UP;
      }
    }
    return at + 1;
  }

  private int number(int start) {
    int first = text[start] == '-' ? start + 1 : start;
    int at = text[first] == '0' ? first + 1 : digits(first);
    if (at != GIVE_UP && text[at] == '.') {
      at = digits(at + 1);
    }
    if (at != GIVE_UP && (text[at] == 'e' || text[at] == 'E')) {
      at = digits(text[at + 1] == '+' || text[at + 1] == '-' ? at + 2 : at + 1);
    }
    return at - start > LONGEST_TOKEN ? GIVE_UP : at;
  }

  private int digits(int start) {
    int at = start;
    while (isDigit(at)) {
      at++;
    }
    return at == start ? GIVE_UP : at;
  }

  private int word(int start) {
    for (String word : WORDS) {
      int matched = 0;
      while (matched < word.length() && text[start + matched] == word.charAt(matched)) {
        matched++;
      }
      if (matched == word.length()) {
        return start + matched;
      }
    }
    return GIVE_UP;
  }

  private boolean isDigit(int at) {
    return text[at] >= '0' && text[at] <= '9';
  }

  private int skipSpace(int start) {
    int at = start;
    while (text[at] == ' ' || text[at] == '\n' || text[at] == '\r' || text[at] == '\t') {
      at++;
    }
    return at;
  }
}
