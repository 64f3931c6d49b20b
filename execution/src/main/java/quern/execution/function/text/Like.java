package quern.execution.function.text;

import static quern.execution.type.Primitive.BOOLEAN;
import static quern.execution.type.Primitive.STRING;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import quern.execution.function.Arguments;
import quern.execution.function.CallSite;
import quern.execution.function.Resolution;
import quern.execution.function.VectorKernel;
import quern.execution.memory.Buffer;
import quern.execution.vector.Vector;
import quern.execution.vector.Vectors;

/** LIKE. A pattern that varies is compiled again only when it differs from the row before. */
final class Like implements VectorKernel {
  private final CallSite site;
  private final int escape;
  private @Nullable String text;
  private @Nullable LikePattern pattern;

  Like(CallSite site) {
    this.site = site;
    this.escape = escape(site.arguments());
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
  public int arity() {
    return site.arguments().isConstant(1) ? 1 : 2;
  }

  @Override
  public Vector apply(Vector[] arguments, int rows) {
    Vector values = arguments[0];
    Buffer data = values.data();
    LikePattern constant =
        site.value(1) instanceof String source && rows > 0 ? compiled(source) : null;
    try (Buffer truths = site.allocator().allocate(rows)) {
      for (int row = 0; row < rows; row++) {
        if (constant != null || !(values.isNull(row) || arguments[1].isNull(row))) {
          LikePattern current =
              constant != null ? constant : compiled(Vectors.getString(arguments[1], row));
          truths.setByte(
              row, (byte) (current.matches(data, values.start(row), values.end(row)) ? 1 : 0));
        }
      }
      return Vector.fixed(
          BOOLEAN,
          rows,
          VectorKernel.validInAll(arguments, rows, site.allocator()),
          truths.retain());
    }
  }

  private LikePattern compiled(String source) {
    if (pattern == null || !source.equals(text)) {
      pattern = new LikePattern(source, escape);
      text = source;
    }
    return pattern;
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
