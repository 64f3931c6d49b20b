package quern.execution.eval;

import org.jspecify.annotations.Nullable;
import quern.execution.memory.Buffer;
import quern.execution.vector.Vector;

/** What a generated class implements. It is public only for their sake. */
public interface FusedLoop {
  /**
   * Fills {@code out} for the rows that are set in {@code valid}, or for all if that is null.
   *
   * @param parameters the constants, by register
   */
  void run(Vector[] inputs, Object[] parameters, @Nullable Buffer valid, Buffer out, int rows);
}
