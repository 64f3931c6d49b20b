package quern.rdd.function;

import quern.error.ErrorCode;
import quern.error.QuernException;

/** Calls users' functions from code that cannot throw checked exceptions. */
public final class UserCode {
  private UserCode() {}

  /** Carries a checked exception to the scheduler, which reports the cause. */
  public static final class CheckedFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private CheckedFailure(Exception cause) {
      super(cause);
    }
  }

  public static RuntimeException unchecked(Exception thrown) {
    return thrown instanceof RuntimeException same ? same : new CheckedFailure(thrown);
  }

  /** Runs the part of an action that is outside the tasks, and reports a failure as they do. */
  public static void inProgram(Runnable work) {
    try {
      work.run();
    } catch (QuernException e) {
      throw e;
    } catch (RuntimeException e) {
      Throwable cause = e instanceof CheckedFailure ? e.getCause() : e;
      throw new QuernException(
          ErrorCode.USER_FUNCTION_FAILED,
          "A function failed on the tasks' results: " + cause,
          cause);
    }
  }

  public static <T, R> R call(Function<T, R> function, T value) {
    try {
      return function.call(value);
    } catch (Exception e) {
      throw unchecked(e);
    }
  }

  public static <A, B, R> R call(Function2<A, B, R> function, A first, B second) {
    try {
      return function.call(first, second);
    } catch (Exception e) {
      throw unchecked(e);
    }
  }
}
