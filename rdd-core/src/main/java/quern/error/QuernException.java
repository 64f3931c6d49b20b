package quern.error;

import org.jspecify.annotations.Nullable;

/** An error with a code, what went wrong and, where they are known, its place and a remedy. */
public final class QuernException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final ErrorCode code;
  private final String problem;
  private final @Nullable Position position;
  private final @Nullable String hint;

  public QuernException(ErrorCode code, String problem) {
    this(code, problem, null, null, null);
  }

  public QuernException(ErrorCode code, String problem, @Nullable Throwable cause) {
    this(code, problem, null, null, cause);
  }

  private QuernException(
      ErrorCode code,
      String problem,
      @Nullable Position position,
      @Nullable String hint,
      @Nullable Throwable cause) {
    super(message(code, problem, position, hint), cause);
    this.code = code;
    this.problem = problem;
    this.position = position;
    this.hint = hint;
  }

  /** Refuses {@code feature} by name. */
  public static QuernException unsupported(String feature) {
    return new QuernException(ErrorCode.UNSUPPORTED_FEATURE, feature + " is not supported");
  }

  /** This error at {@code place}, unless it already has a position, which is the closer one. */
  public QuernException at(@Nullable Position place) {
    return position != null || place == null ? this : copy(place, hint);
  }

  /** This error with a sentence that says what to do. */
  public QuernException withHint(@Nullable String remedy) {
    return copy(position, remedy);
  }

  public ErrorCode code() {
    return code;
  }

  /** What went wrong, as a sentence without its full stop. */
  public String problem() {
    return problem;
  }

  public @Nullable Position position() {
    return position;
  }

  public @Nullable String hint() {
    return hint;
  }

  private QuernException copy(@Nullable Position place, @Nullable String remedy) {
    QuernException copy = new QuernException(code, problem, place, remedy, getCause());
    copy.setStackTrace(getStackTrace());
    return copy;
  }

  private static String message(
      ErrorCode code, String problem, @Nullable Position position, @Nullable String hint) {
    String place = position == null ? "" : " (" + position + ")";
    return "[" + code + "] " + problem + place + "." + (hint == null ? "" : " " + hint);
  }
}
