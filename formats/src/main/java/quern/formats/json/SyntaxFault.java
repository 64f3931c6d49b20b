package quern.formats.json;

import quern.formats.text.Window;

/** Text that is not JSON, or that goes on past the window. */
final class SyntaxFault extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int position;
  private final String hint;

  SyntaxFault(int position, String problem, String hint) {
    super(problem, null, false, false);
    this.position = position;
    this.hint = hint;
  }

  static SyntaxFault unless(String option, int position, String problem) {
    return new SyntaxFault(
        position, problem, "To allow that, set the option `" + option + "` to true.");
  }

  int position() {
    return position;
  }

  String problem() {
    return String.valueOf(getMessage());
  }

  String hint() {
    return hint;
  }

  /** Whether more text could mend it. No token that is checked as a whole is longer than this. */
  boolean mayBeCut(Window window) {
    int longestToken = "\\ud83d\\ude00".length();
    return !window.isLast() && position + longestToken >= window.limit();
  }
}
