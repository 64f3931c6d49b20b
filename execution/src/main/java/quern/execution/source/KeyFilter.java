package quern.execution.source;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;
import quern.execution.vector.Vector;

/**
 * The keys of a join's build side, as a test that may pass other values too. It never passes NULL.
 * Threads share it.
 */
public interface KeyFilter extends Serializable {
  /**
   * Writes to {@code out}, in order, the rows whose key may match, and returns their number.
   *
   * @param rows the {@code count} rows to test, or null for the first {@code count}; may be {@code
   *     out}
   */
  int select(Vector keys, int @Nullable [] rows, int count, int[] out);

  /**
   * Whether any key may lie between two values, inclusive, of a type with an integer layout, as
   * stored (a decimal unscaled). True for keys of other types.
   */
  boolean mayMatchRange(long min, long max);
}
