package quern.sql.tree;

import org.apache.calcite.sql.parser.SqlParserPos;

/** A constant of the type {@code INTERVAL from TO to}; the two are equal for one field. */
public final class IntervalLiteral extends SyntaxNode {
  public final IntervalField from;
  public final IntervalField to;

  /** Months if the fields are years or months, and otherwise microseconds. */
  public final long value;

  public IntervalLiteral(SqlParserPos pos, IntervalField from, IntervalField to, long value) {
    super(pos);
    this.from = from;
    this.to = to;
    this.value = value;
  }
}
