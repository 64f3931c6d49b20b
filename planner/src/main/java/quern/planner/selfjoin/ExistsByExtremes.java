package quern.planner.selfjoin;

import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;
import quern.planner.algebra.Rex;
import quern.planner.algebra.Types;
import quern.planner.subquery.Match;

/**
 * Whether a row with a smaller, greater or different value exists follows from the least and the
 * greatest value of the partition, which take no sort.
 */
final class ExistsByExtremes {
  private ExistsByExtremes() {}

  static Lookup.@Nullable Answer solve(Lookup lookup, Attempt attempt) {
    List<RexNode> unequal =
        lookup.conditions().stream()
            .filter(
                condition ->
                    lookup.readsLeft(condition)
                        && lookup.readsRight(condition)
                        && !condition.isA(SqlKind.EQUALS)
                        && !condition.isA(SqlKind.IS_NOT_DISTINCT_FROM))
            .toList();
    RexNode comparison =
        unequal.size() == 1 ? Frames.innerFirst(unequal.get(0), lookup.rightWidth()) : null;
    if (comparison == null || !lookup.measures().equals(List.of(Measure.EXISTS))) {
      return null;
    }
    String operator = Rex.function(comparison);
    RexNode value = Rex.operand(comparison, 0);
    List<String> extremes =
        operator.equals("<>")
            ? List.of("min", "max")
            : List.of(operator.startsWith("<") ? "min" : "max");
    Lookup.Answer answer =
        lookup
            .restated(
                operator.equals("<>") ? Shape.OTHER_VALUE : Shape.BEST_ROW,
                lookup.conditions().stream()
                    .filter(condition -> !unequal.contains(condition))
                    .toList(),
                extremes.stream()
                    .map(function -> Measure.of(function, Types.dataType(value), value))
                    .toList())
            .solve(attempt);
    if (answer == null) {
      return null;
    }
    RexNode own = Rex.shift(Rex.operand(comparison, 1), -lookup.rightWidth());
    RexNode found =
        Rex.or(
            answer.values().stream().map(extreme -> Rex.compare(operator, extreme, own)).toList());
    RexNode guarded =
        Rex.canFail(own) ? Match.onlyIf(Rex.isNotNull(answer.values().get(0)), found) : found;
    return new Lookup.Answer(answer.rel(), List.of(Match.isTrue(guarded)));
  }
}
