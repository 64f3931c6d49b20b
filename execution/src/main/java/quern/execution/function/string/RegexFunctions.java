package quern.execution.function.string;

import static quern.execution.function.string.Texts.invalid;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import quern.execution.function.Arguments;
import quern.execution.function.CallSite;
import quern.execution.function.Declarations;
import quern.execution.function.FunctionDefinition;
import quern.execution.function.FunctionFamily;
import quern.execution.function.RowKernel;
import quern.execution.function.collection.MapKeys;
import quern.execution.function.text.Needle;
import quern.execution.type.DataType;
import quern.execution.type.MapType;
import quern.execution.type.Primitive;
import quern.execution.vector.Vector;
import quern.execution.vector.VectorBuilder;
import quern.execution.vector.Vectors;

/** Java's regular expressions. */
public final class RegexFunctions implements FunctionFamily {
  @Override
  public void declare(Declarations functions) {
    functions
        .scalar("split")
        .help(
            "split(text, regex[, limit])",
            "The parts between matches; no more than `limit`, if that is positive.")
        .signature("string, string, int? -> array<string>")
        .failsOnlyIf(RegexFunctions::mayBeInvalid)
        .rows(RegexFunctions::split);
    matching(
            functions.scalar("rlike", "regexp", "regexp_like"),
            (match, arguments, row, out) -> out.appendBoolean(match.find()))
        .help("text RLIKE regex", "Whether the regex matches somewhere in the text.")
        .signature("string, string -> boolean")
        .failsOnlyIf(RegexFunctions::mayBeInvalid);
    matching(
            functions.scalar("regexp_extract"),
            (match, arguments, row, out) ->
                out.appendString(match.find() ? group(match, arguments, row) : ""))
        .help(
            "regexp_extract(text, regex[, group])",
            "Group 1, or this group, of the first match; empty if there is none.")
        .signature("string, string, int? -> string");
    matching(functions.scalar("regexp_extract_all"), RegexFunctions::extractAll)
        .help("regexp_extract_all(text, regex[, group])", "Group 1, or this group, of every match.")
        .signature("string, string, int? -> array<string>");
    matching(functions.scalar("regexp_replace"), RegexFunctions::replace)
        .help(
            "regexp_replace(text, regex, replacement[, start])",
            "The text with each match replaced; `$1` stands for a group.")
        .signature("string, string, string, int? -> string");
    matching(
            functions.scalar("regexp_count"),
            (match, arguments, row, out) -> out.appendLong(match.results().count()))
        .help("regexp_count(text, regex)", "The number of matches.")
        .signature("string, string -> int");
    matching(
            functions.scalar("regexp_substr"),
            (match, arguments, row, out) ->
                Texts.appendOrNull(
                    out, match.find() && match.end() > match.start() ? match.group() : null))
        .help(
            "regexp_substr(text, regex)", "The first match; NULL if there is none, or it is empty.")
        .signature("string, string -> string");
    matching(
            functions.scalar("regexp_instr"),
            (match, arguments, row, out) ->
                out.appendLong(
                    match.find()
                        ? Vectors.getString(arguments[0], row).codePointCount(0, match.start()) + 1
                        : 0))
        .help(
            "regexp_instr(text, regex)",
            "Where the first match starts, from 1; 0 if there is none.")
        .signature("string, string, int? -> int");
    functions
        .scalar("str_to_map")
        .help("str_to_map(text[, entry regex[, key regex]])", "A map from text such as 'a:1,b:2'.")
        .signature(
            arguments ->
                arguments.returns(
                    new MapType(Primitive.STRING, Primitive.STRING),
                    IntStream.range(0, arguments.requireCount(1, 3).size())
                        .mapToObj(i -> arguments.implicit(i, Primitive.STRING))
                        .toList()))
        .vectors(site -> MapKeys.checking(site, toMap(site)));
  }

  /** A kernel whose second argument is matched against its first. */
  private interface MatchKernel {
    void apply(Matcher match, Vector[] arguments, int row, VectorBuilder out);
  }

  private static FunctionDefinition matching(FunctionDefinition function, MatchKernel kernel) {
    return function.rows(
        site -> {
          Regex regex = new Regex(site, 1);
          return Regex.guarded(
              (arguments, row, out) ->
                  kernel.apply(
                      regex.on(Vectors.getString(arguments[0], row), arguments, row),
                      arguments,
                      row,
                      out));
        });
  }

  private static boolean mayBeInvalid(Arguments arguments, DataType result) {
    return !(arguments.value(1) instanceof String pattern && Regex.isValid(pattern));
  }

  private static String group(Matcher match, Vector[] arguments, int row) {
    long group = arguments.length > 2 ? arguments[2].getLong(row) : 1;
    if (group < 0 || group > match.groupCount()) {
      throw invalid("The regex '" + match.pattern() + "' has no group " + group)
          .withHint("Group 0 is the whole match.");
    }
    return Objects.requireNonNullElse(match.group((int) group), "");
  }

  private static void extractAll(Matcher match, Vector[] arguments, int row, VectorBuilder out) {
    while (match.find()) {
      out.child(0).appendString(group(match, arguments, row));
    }
    out.endNested();
  }

  private static void replace(Matcher match, Vector[] arguments, int row, VectorBuilder out) {
    long start = arguments.length > 3 ? arguments[3].getLong(row) - 1 : 0;
    if (start < 0) {
      throw invalid("The start of `regexp_replace` must be positive, but is " + (start + 1));
    }
    if (start > 0 && start >= match.regionEnd()) {
      out.append(arguments[0], row);
      return;
    }
    String replacement = Vectors.getString(arguments[2], row);
    StringBuilder result = new StringBuilder();
    match.region((int) start, match.regionEnd());
    try {
      while (match.find()) {
        match.appendReplacement(result, replacement);
      }
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw invalid("'" + replacement + "' is not a valid replacement: " + e.getMessage())
          .withHint("Write a literal $ or backslash with a backslash before it.");
    }
    out.appendString(match.appendTail(result).toString());
  }

  private static RowKernel split(CallSite site) {
    Regex regex = new Regex(site, 1);
    Needle plain = site.value(1) instanceof String pattern ? Regex.asPlainText(pattern) : null;
    return Regex.guarded(
        (arguments, row, out) -> {
          long limit =
              arguments.length > 2 && arguments[2].getLong(row) > 0
                  ? arguments[2].getLong(row)
                  : Long.MAX_VALUE;
          if (plain != null) {
            splitBytes(arguments[0], row, plain, limit, out.child(0));
          } else {
            String text = Vectors.getString(arguments[0], row);
            split(text, regex.on(text, arguments, row), limit).forEach(out.child(0)::appendString);
          }
          out.endNested();
        });
  }

  /** An empty separator parts the characters. */
  private static void splitBytes(
      Vector text, int row, Needle separator, long limit, VectorBuilder parts) {
    int start = text.start(row);
    int end = text.end(row);
    for (long left = limit - 1; left > 0; left--) {
      int found =
          separator.length() == 0
              ? Texts.skip(text, start, end, 1)
              : separator.find(text.data(), start, end);
      if (found < 0 || found == end) {
        break;
      }
      Texts.append(parts, text, start, found);
      start = found + separator.length();
    }
    Texts.append(parts, text, start, end);
  }

  private static List<String> split(String text, Matcher separator, long limit) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    boolean byCharacter = separator.pattern().pattern().isEmpty();
    while (parts.size() + 1 < limit && separator.find()) {
      int at = separator.start();
      boolean inside =
          !byCharacter || (at < text.length() && !Character.isLowSurrogate(text.charAt(at)));
      if (separator.end() > 0 && inside) {
        parts.add(text.substring(start, at));
        start = separator.end();
      }
    }
    parts.add(text.substring(start));
    return parts;
  }

  private static RowKernel toMap(CallSite site) {
    Regex entries = site.size() > 1 ? new Regex(site, 1) : new Regex(site, ",");
    Regex keys = site.size() > 2 ? new Regex(site, 2) : new Regex(site, ":");
    return Regex.guarded(
        (arguments, row, out) -> {
          if (Arrays.stream(arguments).anyMatch(argument -> argument.isNull(row))) {
            out.appendNull();
            return;
          }
          String text = Vectors.getString(arguments[0], row);
          for (String entry : split(text, entries.on(text, arguments, row), Long.MAX_VALUE)) {
            List<String> pair = split(entry, keys.on(entry, arguments, row), 2);
            out.child(0).child(0).appendString(pair.get(0));
            Texts.appendOrNull(out.child(0).child(1), pair.size() > 1 ? pair.get(1) : null);
            out.child(0).endNested();
          }
          out.endNested();
        });
  }
}
