package quern.formats.text;

import org.jspecify.annotations.Nullable;
import quern.error.ErrorCode;
import quern.error.QuernException;

/**
 * A fault at an offset of a file. Finding its line means reading the file, and a piece that started
 * at a wrong guess meets faults that are none, so it becomes an error only in {@link #in}.
 */
public final class BadText extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final ErrorCode code;
  private final long offset;
  private final @Nullable String column;
  private final String hint;

  /**
   * A fault with a remedy, which may be empty.
   *
   * @param column what to call the column, or null for the number of the character in its line
   */
  public BadText(
      ErrorCode code, long offset, @Nullable String column, String problem, String hint) {
    super(problem, null, false, false);
    this.code = code;
    this.offset = offset;
    this.column = column;
    this.hint = hint;
  }

  long offset() {
    return offset;
  }

  QuernException in(TextFile file) {
    TextFile.Place place = file.locate(offset);
    return new QuernException(
            code,
            "%s, line %d, column %s: %s"
                .formatted(
                    file.status().path(),
                    place.line(),
                    column == null ? place.column() : column,
                    getMessage()))
        .withHint(hint.isBlank() ? null : hint.strip());
  }
}
