package quern.planner.session;

import java.util.function.Supplier;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import quern.error.Position;
import quern.error.QuernException;

/** Gives errors their place in the text. */
final class Places {
  private Places() {}

  static Position of(SqlNode node) {
    SqlParserPos pos = node.getParserPosition();
    return new Position(pos.getLineNum(), pos.getColumnNum());
  }

  /** The result of {@code lookUp}, whose errors are about {@code name}. */
  static <T> T at(SqlIdentifier name, Supplier<T> lookUp) {
    try {
      return lookUp.get();
    } catch (QuernException e) {
      throw e.at(of(name));
    }
  }

  static String last(SqlIdentifier name) {
    return name.names.get(name.names.size() - 1);
  }
}
