package quern.execution.function;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import quern.execution.vector.Vector;
import quern.execution.vector.Vectors;

/**
 * A string argument, such as a pattern or a zone, in the form that a row kernel needs. It is parsed
 * when a row first asks, and again only when it changes.
 */
public final class ParsedArgument<T> {
  private final int index;
  private final boolean constant;
  private final Function<String, T> parser;
  private @Nullable String text;
  private @Nullable T parsed;

  public ParsedArgument(CallSite site, int index, Function<String, T> parser) {
    this.index = index;
    this.constant = site.arguments().isConstant(index);
    this.parser = parser;
  }

  /** Its value at a row where it is not NULL. */
  public T at(Vector[] arguments, int row) {
    if (parsed != null && constant) {
      return parsed;
    }
    String current = Vectors.getString(arguments[index], row);
    if (parsed == null || !current.equals(text)) {
      parsed = parser.apply(current);
      text = current;
    }
    return parsed;
  }
}
