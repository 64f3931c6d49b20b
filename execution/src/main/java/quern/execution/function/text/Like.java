package quern.execution.function.text;

import static quern.execution.type.Primitive.BOOLEAN;
import static quern.execution.type.Primitive.STRING;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import quern.execution.function.Arguments;
import quern.execution.function.CallSite;
import quern.execution.function.ParsedArgument;
import quern.execution.function.Resolution;
import quern.execution.function.VectorKernel;
import quern.execution.memory.Buffer;
import quern.execution.vector.Vector;

/** The LIKE operator. */
final class Like implements VectorKernel {
  private final CallSite site;
  private final ParsedArgument<LikePattern> patterns;

  /** Whether the pattern is a constant that cannot be invalid. */
  private final boolean fixed;

  Like(CallSite site) {
    this.site = site;
    int escape = escape(site.arguments());
    this.fixed = !canFail(site.arguments());
    this.patterns = new ParsedArgument<>(site, 1, text -> new LikePattern(text, escape));
  }

  static Resolution resolve(Arguments arguments) {
    escape(arguments.requireCount(2, 3));
    return arguments.returns(
        BOOLEAN,
        IntStream.range(0, arguments.size()).mapToObj(i -> arguments.implicit(i, STRING)).toList());
  }

  /** Only a misplaced escape character makes a pattern invalid. */
  static boolean canFail(Arguments arguments) {
    return !(arguments.value(1) instanceof String constant)
        || constant.indexOf(escape(arguments)) >= 0;
  }

  @Override
  public Vector apply(Vector[] arguments, int rows) {
    Vector values = arguments[0];
    try (Buffer truths = site.allocator().allocate(rows);
        Buffer valid = VectorKernel.validInAll(arguments, rows, site.allocator())) {
      if (rows > 0 && fixed && !values.isDictionary()) {
        matchFlat(patterns.at(arguments, 0), values, rows, truths);
      } else {
        matchEach(arguments, rows, valid, truths);
      }
      return Vector.fixed(BOOLEAN, rows, valid == null ? null : valid.retain(), truths.retain());
    }
  }

  /** Searches all rows' bytes in one sweep, and looks closer only at the rows where it stops. */
  private static void matchFlat(LikePattern pattern, Vector values, int rows, Buffer truths) {
    Buffer data = values.data();
    Buffer offsets = values.offsets();
    Needle sought = pattern.longestInnerText();
    int last = offsets.getInt(rows);
    truths.fill(0, rows, (byte) 0);
    for (int row = 0; row < rows; row++) {
      int found = sought.find(data, offsets.getInt(row), last);
      if (found < 0) {
        return;
      }
      while (offsets.getInt(row + 1L) < found + sought.length()) {
        row++;
      }
      truths.setByte(
          row,
          (byte) (pattern.matches(data, offsets.getInt(row), offsets.getInt(row + 1L)) ? 1 : 0));
    }
  }

  private void matchEach(Vector[] arguments, int rows, @Nullable Buffer valid, Buffer truths) {
    Vector values = arguments[0];
    Buffer data = values.data();
    for (int row = 0; row < rows; row++) {
      if (valid == null || valid.getBit(row)) {
        boolean matches =
            patterns.at(arguments, row).matches(data, values.start(row), values.end(row));
        truths.setByte(row, (byte) (matches ? 1 : 0));
      }
    }
  }

  private static int escape(Arguments arguments) {
    String escape =
        arguments.size() < 3
            ? "\\"
            : arguments.requireConstant(2, String.class, "one constant character");
    if (escape.codePointCount(0, escape.length()) != 1) {
      throw arguments.mismatch(2, "one constant character");
    }
    return escape.codePointAt(0);
  }
}
