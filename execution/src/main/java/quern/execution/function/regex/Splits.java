package quern.execution.function.regex;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import quern.execution.function.CallSite;
import quern.execution.function.ParsedArgument;
import quern.execution.function.RowKernel;
import quern.execution.function.text.Needle;
import quern.execution.function.text.Utf8;
import quern.execution.memory.Buffer;
import quern.execution.vector.Vector;
import quern.execution.vector.VectorBuilder;

/** The kernels that cut a text at the matches of a regex. */
final class Splits {
  private static final String SPECIAL = "\\.[]{}()*+?^$|";

  private Splits() {}

  private interface PartAction {
    void accept(int from, int to);
  }

  static RowKernel split(CallSite site) {
    ParsedArgument<Regex> separators = RegexFunctions.regex(site, 1);
    Needle plain = site.value(1) instanceof String pattern ? asPlainText(pattern) : null;
    return (arguments, row, out) -> {
      int limit =
          arguments.length > 2 && arguments[2].getLong(row) > 0
              ? (int) arguments[2].getLong(row)
              : Regex.ALL;
      VectorBuilder parts = out.child(0);
      if (plain != null) {
        splitBytes(arguments[0], row, plain, limit, parts);
      } else {
        Regex separator = separators.at(arguments, row);
        Matches cuts = separator.find(arguments[0], row, Regex.ALL);
        forEachPart(separator, cuts, limit, (from, to) -> cuts.appendPiece(from, to, parts));
      }
      out.endNested();
    };
  }

  static RowKernel toMap(CallSite site) {
    BiFunction<Vector[], Integer, Regex> entries = separator(site, 1, ",");
    BiFunction<Vector[], Integer, Regex> keys = separator(site, 2, ":");
    return (arguments, row, out) -> {
      if (Arrays.stream(arguments).anyMatch(argument -> argument.isNull(row))) {
        out.appendNull();
        return;
      }
      Regex betweenEntries = entries.apply(arguments, row);
      Regex afterKey = keys.apply(arguments, row);
      Matches cuts = betweenEntries.find(arguments[0], row, Regex.ALL);
      forEachPart(
          betweenEntries,
          cuts,
          Regex.ALL,
          (from, to) ->
              appendEntry(afterKey, cuts.search(from, to, afterKey, Regex.ALL), out.child(0)));
      out.endNested();
    };
  }

  private static void appendEntry(Regex afterKey, Matches cuts, VectorBuilder entries) {
    VectorBuilder keys = entries.child(0);
    VectorBuilder values = entries.child(1);
    forEachPart(
        afterKey,
        cuts,
        2,
        (from, to) -> cuts.appendPiece(from, to, keys.length() > values.length() ? values : keys));
    if (keys.length() > values.length()) {
      values.appendNull();
    }
    entries.endNested();
  }

  private static BiFunction<Vector[], Integer, Regex> separator(
      CallSite site, int index, String usual) {
    if (index < site.size()) {
      return RegexFunctions.regex(site, index)::at;
    }
    Regex regex = new Regex(usual, site.context());
    return (arguments, row) -> regex;
  }

  /**
   * An empty match at the start cuts nothing, and the empty pattern cuts only between characters.
   */
  private static void forEachPart(Regex separator, Matches cuts, int limit, PartAction action) {
    boolean byCharacter = separator.pattern().isEmpty();
    int start = cuts.textStart();
    for (int cut = 0, parts = 1; cut < cuts.count() && parts < limit; cut++) {
      if (cuts.end(cut, 0) > cuts.textStart()
          && (!byCharacter || cuts.startsCharacter(cuts.start(cut, 0)))) {
        action.accept(start, cuts.start(cut, 0));
        start = cuts.end(cut, 0);
        parts++;
      }
    }
    action.accept(start, cuts.textEnd());
  }

  /** The only text that a pattern matches, if it is that simple. */
  private static @Nullable Needle asPlainText(String pattern) {
    boolean escaped =
        pattern.length() == 2
            && pattern.charAt(0) == '\\'
            && SPECIAL.indexOf(pattern.charAt(1)) >= 0;
    if (!escaped && pattern.chars().anyMatch(letter -> SPECIAL.indexOf(letter) >= 0)) {
      return null;
    }
    return new Needle(pattern.substring(escaped ? 1 : 0).getBytes(UTF_8));
  }

  /** An empty separator parts the characters. */
  private static void splitBytes(
      Vector text, int row, Needle separator, int limit, VectorBuilder parts) {
    Buffer data = text.data();
    int start = text.start(row);
    int end = text.end(row);
    for (int left = limit - 1; left > 0; left--) {
      int found =
          separator.length() == 0
              ? Utf8.skip(data, start, end, 1)
              : separator.find(data, start, end);
      if (found < 0 || found == end) {
        break;
      }
      parts.appendBytes(data, start, found - start);
      start = found + separator.length();
    }
    parts.appendBytes(data, start, end - start);
  }
}
