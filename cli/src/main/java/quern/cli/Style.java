package quern.cli;

/** How results are shown. The options set it, and the prompt's commands change it. */
final class Style {
  Format format = Format.TABLE;

  /** The most rows of a table, or 0 for all. */
  long maxRows;

  /** The most characters of a table's line, or 0 for all. */
  int maxWidth;

  boolean timing;
  boolean progress;
}
