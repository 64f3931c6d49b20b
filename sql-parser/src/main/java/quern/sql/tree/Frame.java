package quern.sql.tree;

import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** {@code ROWS|RANGE|GROUPS BETWEEN lower AND upper EXCLUDE ...}. */
public final class Frame extends SyntaxNode {
  /** What an offset counts. */
  public enum Unit {
    ROWS,
    RANGE,
    GROUPS
  }

  /** Where a bound lies, in ascending order. */
  public enum Side {
    UNBOUNDED_PRECEDING,
    PRECEDING,
    CURRENT_ROW,
    FOLLOWING,
    UNBOUNDED_FOLLOWING
  }

  /** The rows that EXCLUDE takes out. */
  public enum Exclusion {
    NO_OTHERS,
    CURRENT_ROW,
    GROUP,
    TIES
  }

  /** One end of a frame. Only PRECEDING and FOLLOWING have an offset. */
  public record Bound(Side side, @Nullable SqlNode offset) {}

  public final Unit unit;
  public final Bound lower;
  public final Bound upper;
  public final Exclusion exclusion;

  public Frame(SqlParserPos pos, Unit unit, Bound lower, Bound upper, Exclusion exclusion) {
    super(pos, lower.offset(), upper.offset());
    this.unit = unit;
    this.lower = lower;
    this.upper = upper;
    this.exclusion = exclusion;
  }
}
