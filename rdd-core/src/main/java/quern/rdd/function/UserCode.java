package quern.rdd.function;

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
