package quern.execution.spill;

import java.util.Locale;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.execution.ExecContext;

/** Work that must fit in memory whole, because no spilling can divide it. */
public final class Indivisible {
  private Indivisible() {}

  /** Whether {@code error} is a refusal of memory that does not yet name its cause. */
  public static boolean isShortage(QuernException error) {
    return error.code() == ErrorCode.OUT_OF_MEMORY && !(error.getCause() instanceof QuernException);
  }

  /** Says of a shortage of memory that {@code what} caused it, and leaves other errors alone. */
  public static QuernException blame(QuernException error, String what, ExecContext context) {
    return isShortage(error)
        ? tooLarge(what, context.task().memory().limit(), error)
            .withHint("Raise the `memory` setting, or divide the rows by a further key.")
        : error;
  }

  /** The error that names {@code what} as the cause of a {@code shortage}. */
  public static QuernException tooLarge(String what, long budgetBytes, QuernException shortage) {
    return new QuernException(
        ErrorCode.OUT_OF_MEMORY,
        String.format(
            Locale.ROOT,
            "%s does not fit in the memory budget of %,d bytes, and cannot be spilled",
            what,
            budgetBytes),
        shortage);
  }
}
