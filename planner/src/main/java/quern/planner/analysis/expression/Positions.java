package quern.planner.analysis.expression;

import java.util.function.Supplier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;
import quern.error.Position;
import quern.error.QuernException;

/** Gives errors and calls their place in the text. */
public final class Positions {
  private Positions() {}

  public static @Nullable Position of(SqlNode node) {
    SqlParserPos position = node.getParserPosition();
    return position.getLineNum() == 0
        ? null
        : new Position(position.getLineNum(), position.getColumnNum());
  }

  /**
   * An error in the text of a view or function, with that object's name in place of its position.
   */
  public static QuernException inside(String object, QuernException error) {
    return new QuernException(error.code(), error.problem() + ", in " + object, error)
        .withHint(error.hint());
  }

  /** Runs {@code step}. An error that has no closer position gets that of {@code node}. */
  public static <T> T at(SqlNode node, Supplier<T> step) {
    try {
      return step.get();
    } catch (QuernException e) {
      throw e.at(of(node));
    }
  }
}
