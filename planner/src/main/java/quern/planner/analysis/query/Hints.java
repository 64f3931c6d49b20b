package quern.planner.analysis.query;

import java.util.HashMap;
import java.util.Map;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.jspecify.annotations.Nullable;
import quern.planner.algebra.JoinHint;
import quern.planner.analysis.scope.Relation;
import quern.planner.catalog.Names;
import quern.sql.tree.FunctionCall;

/** The join hints of one SELECT, by the table that each names. Other hints do nothing. */
public record Hints(Map<String, JoinHint> byTable) {
  static Hints of(SqlSelect select) {
    Map<String, JoinHint> byTable = new HashMap<>();
    for (SqlNode node : select.getHints() == null ? SqlNodeList.EMPTY : select.getHints()) {
      FunctionCall hint = (FunctionCall) node;
      JoinHint kind = kindOf(hint.name);
      for (SqlNode argument : hint.arguments) {
        if (kind != null && argument instanceof SqlIdentifier table) {
          byTable.putIfAbsent(Names.key(Names.last(table)), kind);
        }
      }
    }
    return new Hints(byTable);
  }

  Relation apply(Relation relation, String name) {
    JoinHint hint = byTable.get(Names.key(name));
    return hint == null ? relation : relation.withPlan(relation.plan().hinted(hint));
  }

  /** What the hint with this name, in lower case, asks of a join. */
  public static @Nullable JoinHint kindOf(String name) {
    return switch (name) {
      case "broadcast", "broadcastjoin", "mapjoin" -> JoinHint.BROADCAST;
      case "shuffle_hash", "shuffle_merge", "merge", "mergejoin" -> JoinHint.SHUFFLE;
      default -> null;
    };
  }
}
