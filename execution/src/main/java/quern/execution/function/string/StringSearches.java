package quern.execution.function.string;

import static quern.execution.type.Primitive.BOOLEAN;

import java.util.List;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.execution.expr.Literal;
import quern.execution.function.CallSite;
import quern.execution.function.Calls;
import quern.execution.function.Declarations;
import quern.execution.function.FunctionDefinition;
import quern.execution.function.FunctionFamily;
import quern.execution.function.RowKernel;
import quern.execution.vector.Bytes;
import quern.execution.vector.Gather;
import quern.execution.vector.Vector;
import quern.execution.vector.VectorBuilder;
import quern.execution.vector.Vectors;

/** Looks for one string in another, and compares strings. */
public final class StringSearches implements FunctionFamily {
  @Override
  public void declare(Declarations functions) {
    declareSearches(functions);
    declareMeasures(functions);
  }

  private static void declareSearches(Declarations functions) {
    test(
            functions.scalar("contains"),
            (arguments, row, out) ->
                out.appendBoolean(
                    Texts.find(
                            arguments[0],
                            arguments[0].start(row),
                            arguments[0].end(row),
                            arguments[1],
                            row)
                        >= 0))
        .help("contains(text, part)", "Whether the part is in the text.");
    test(
            functions.scalar("startswith"),
            (arguments, row, out) ->
                out.appendBoolean(isAt(arguments, row, arguments[0].start(row))))
        .help("startswith(text, part)", "Whether the text starts with the part.");
    test(
            functions.scalar("endswith"),
            (arguments, row, out) ->
                out.appendBoolean(
                    isAt(arguments, row, arguments[0].end(row) - Texts.bytes(arguments[1], row))))
        .help("endswith(text, part)", "Whether the text ends with the part.");
    functions
        .scalar("instr")
        .help(
            "instr(text, part[, start[, n]])",
            "Where the part is, from 1, for the nth time since `start`; a negative start looks backwards. 0 if nowhere.")
        .signature("string, string, int?, int? -> int")
        .failsOnlyIf((arguments, type) -> arguments.size() > 3)
        .rows(site -> StringSearches::instr);
    functions
        .scalar("locate", "position")
        .help(
            "locate(part, text[, start])",
            "Where the part first is, from 1; 0 if nowhere. Also `position(part IN text)`.")
        .signature("string, string, int? -> int")
        .seesNulls()
        .neverFails()
        .rows(site -> StringSearches::locate);
    functions
        .scalar("substring_index")
        .help(
            "substring_index(text, separator, n)",
            "The text before the nth separator, or after the nth from the end if negative.")
        .signature("string, string, int -> string")
        .neverFails()
        .rows(site -> StringSearches::substringIndex);
    functions
        .scalar("split_part")
        .help(
            "split_part(text, separator, n)",
            "The nth part, from 1, or from the end if negative; empty if there is none.")
        .signature("string, string, int -> string")
        .failsOnlyIf((arguments, type) -> !(arguments.value(2) instanceof Long n) || n == 0)
        .rows(site -> StringSearches::splitPart);
    functions
        .scalar("find_in_set")
        .help(
            "find_in_set(text, list)",
            "Where the text is, from 1, in a list with commas; 0 if nowhere.")
        .signature("string, string -> int")
        .neverFails()
        .rows(
            site ->
                (arguments, row, out) ->
                    out.appendLong(
                        List.of(Vectors.getString(arguments[1], row).split(",", -1))
                                .indexOf(Vectors.getString(arguments[0], row))
                            + 1));
  }

  private static void declareMeasures(Declarations functions) {
    functions
        .scalar("levenshtein")
        .help(
            "levenshtein(a, b[, limit])",
            "The fewest edits of one character that turn `a` into `b`; -1 if above the limit.")
        .signature("string, string, int? -> int")
        .neverFails()
        .rows(
            site ->
                (arguments, row, out) -> {
                  int distance =
                      levenshtein(
                          codePoints(arguments[0], row), codePoints(arguments[1], row), site);
                  out.appendLong(
                      arguments.length > 2 && distance > arguments[2].getLong(row) ? -1 : distance);
                });
    functions
        .scalar("octet_length")
        .help("octet_length(text)", "The bytes of a string or binary.")
        .signature("string -> int", "binary -> int")
        .neverFails()
        .rows(site -> (arguments, row, out) -> out.appendLong(Texts.bytes(arguments[0], row)));
    functions
        .scalar("bit_length")
        .help("bit_length(text)", "The bits of a string or binary.")
        .rewrite(
            1,
            1,
            arguments ->
                Calls.call(
                    "*", Calls.call("octet_length", arguments.expr(0)), Literal.ofInt(Byte.SIZE)));
  }

  private static FunctionDefinition test(FunctionDefinition function, RowKernel kernel) {
    return function
        .signature(
            arguments ->
                arguments.returns(BOOLEAN, Texts.textsAndIntegers(arguments.requireCount(2), 0, 1)))
        .neverFails()
        .rows(site -> kernel);
  }

  private static boolean isAt(Vector[] arguments, int row, int at) {
    int length = Texts.bytes(arguments[1], row);
    return length <= Texts.bytes(arguments[0], row)
        && Bytes.equal(
            arguments[0].data(), at, arguments[1].data(), arguments[1].start(row), length);
  }

  private static void instr(Vector[] arguments, int row, VectorBuilder out) {
    long occurrence = arguments.length > 3 ? arguments[3].getLong(row) : 1;
    if (occurrence < 1) {
      throw Texts.invalid(
          "The occurrence that `instr` looks for must be positive, but is " + occurrence);
    }
    out.appendLong(
        position(
            arguments[0],
            arguments[1],
            row,
            arguments.length > 2 ? arguments[2].getLong(row) : 1,
            occurrence));
  }

  private static void locate(Vector[] arguments, int row, VectorBuilder out) {
    if (arguments.length > 2 && arguments[2].isNull(row)) {
      out.appendLong(0);
    } else if (arguments[0].isNull(row) || arguments[1].isNull(row)) {
      out.appendNull();
    } else {
      out.appendLong(
          position(
              arguments[1],
              arguments[0],
              row,
              arguments.length > 2 ? Math.max(0, arguments[2].getLong(row)) : 1,
              1));
    }
  }

  private static int position(Vector text, Vector part, int row, long from, long occurrence) {
    if (from == 0 || Texts.bytes(part, row) == 0) {
      return from == 0 ? 0 : 1;
    }
    int start = text.start(row);
    int end = text.end(row);
    long skipped = from > 0 ? from - 1 : Texts.length(text, start, end) + from;
    int found =
        skipped < 0
            ? -1
            : nth(
                text,
                part,
                row,
                Texts.skip(text, start, end, skipped),
                from > 0 ? occurrence : -occurrence);
    return found < 0 ? 0 : Texts.length(text, start, found) + 1;
  }

  /** The nth place at or after {@code from} where the part begins; at or before it if negative. */
  private static int nth(Vector text, Vector part, int row, int from, long n) {
    int end = text.end(row);
    int found = n > 0 ? from - 1 : Math.min(from, end - Texts.bytes(part, row)) + 1;
    for (long left = Math.abs(n); left > 0; left--) {
      found =
          n > 0
              ? Texts.find(text, found + 1, end, part, row)
              : Texts.findLast(text, text.start(row), found - 1, part, row);
      if (found < 0) {
        return -1;
      }
    }
    return found;
  }

  private static void substringIndex(Vector[] arguments, int row, VectorBuilder out) {
    Vector text = arguments[0];
    int start = text.start(row);
    int end = text.end(row);
    long n = arguments[2].getLong(row);
    int length = Texts.bytes(arguments[1], row);
    if (n == 0 || length == 0) {
      out.endBytes();
      return;
    }
    int found = nth(text, arguments[1], row, n > 0 ? start : end, n);
    Texts.append(
        out, text, found >= 0 && n < 0 ? found + length : start, found >= 0 && n > 0 ? found : end);
  }

  private static void splitPart(Vector[] arguments, int row, VectorBuilder out) {
    long n = arguments[2].getLong(row);
    if (n == 0) {
      throw new QuernException(ErrorCode.INVALID_ARRAY_INDEX, "`split_part` has no part 0")
          .withHint("The first part is 1, and the last -1.");
    }
    Vector text = arguments[0];
    int end = text.end(row);
    int step = Math.max(1, Texts.bytes(arguments[1], row));
    long skipped = n - 1;
    if (n < 0) {
      skipped = n;
      for (int at = text.start(row); at <= end; at = partEnd(arguments, row, at) + step) {
        skipped++;
      }
    }
    int start = text.start(row);
    for (; skipped > 0 && start <= end; skipped--) {
      start = partEnd(arguments, row, start) + step;
    }
    if (skipped == 0 && start <= end) {
      Texts.add(out, text, start, partEnd(arguments, row, start));
    }
    out.endBytes();
  }

  private static int partEnd(Vector[] arguments, int row, int start) {
    int end = arguments[0].end(row);
    int found =
        Texts.bytes(arguments[1], row) == 0
            ? -1
            : Texts.find(arguments[0], start, end, arguments[1], row);
    return found < 0 ? end : found;
  }

  private static int[] codePoints(Vector text, int row) {
    return Vectors.getString(text, row).codePoints().toArray();
  }

  private static int levenshtein(int[] a, int[] b, CallSite site) {
    int[] costs = Gather.sequence(0, b.length + 1);
    for (int letter : a) {
      site.context().checkCancelled();
      int diagonal = costs[0]++;
      for (int j = 1; j <= b.length; j++) {
        int replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
        diagonal = costs[j];
        costs[j] = Math.min(replaced, Math.min(costs[j], costs[j - 1]) + 1);
      }
    }
    return costs[b.length];
  }
}
