package quern.execution.function.text;

import static quern.execution.type.Primitive.BOOLEAN;
import static quern.execution.type.Primitive.STRING;

import java.util.stream.IntStream;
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

  Like(CallSite site) {
    this.site = site;
    int escape = escape(site.arguments());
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
    Buffer data = values.data();
    try (Buffer truths = site.allocator().allocate(rows);
        Buffer valid = VectorKernel.validInAll(arguments, rows, site.allocator())) {
      for (int row = 0; row < rows; row++) {
        if (valid == null || valid.getBit(row)) {
          boolean matches =
              patterns.at(arguments, row).matches(data, values.start(row), values.end(row));
          truths.setByte(row, (byte) (matches ? 1 : 0));
        }
      }
      return Vector.fixed(BOOLEAN, rows, valid == null ? null : valid.retain(), truths.retain());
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
