package quern.planner.rules;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.error.Suggestions;
import quern.planner.cost.JoinOrder;
import quern.planner.rules.aggregate.AggregateBelowExpand;
import quern.planner.rules.aggregate.AggregateBelowJoin;
import quern.planner.rules.aggregate.AggregateFromMetadata;
import quern.planner.rules.aggregate.CountRows;
import quern.planner.rules.aggregate.DropDependentKeys;
import quern.planner.rules.aggregate.DropDistinct;
import quern.planner.rules.aggregate.FactorSums;
import quern.planner.rules.aggregate.GroupByConditions;
import quern.planner.rules.aggregate.MergeAggregates;
import quern.planner.rules.aggregate.SplitDistinct;
import quern.planner.rules.column.DropIdentityProject;
import quern.planner.rules.column.MergeProjects;
import quern.planner.rules.column.PruneColumns;
import quern.planner.rules.column.PruneFields;
import quern.planner.rules.condition.ImpliedFilters;
import quern.planner.rules.condition.PushFilters;
import quern.planner.rules.condition.Simplifier;
import quern.planner.rules.join.ComputeBelowJoin;
import quern.planner.rules.join.DropUnusedJoin;
import quern.planner.rules.join.InnerToSemi;
import quern.planner.rules.join.NotInToAnti;
import quern.planner.rules.join.OuterToAnti;
import quern.planner.rules.join.OuterToInner;
import quern.planner.selfjoin.SelfJoins;
import quern.planner.selfjoin.SharedSubplans;
import quern.planner.subquery.Decorrelator;

/** The names that the setting {@code rules.off} takes. */
public final class RuleNames {
  private static final List<String> GENERAL =
      List.of(
          Decorrelator.PULL_UP,
          Simplifier.NAME,
          OuterToInner.NAME,
          PushFilters.NAME,
          ImpliedFilters.TRANSITIVE,
          ImpliedFilters.FROM_OR,
          MergeProjects.NAME,
          DropIdentityProject.NAME,
          MergeUnions.NAME,
          EmptyRelations.NAME,
          OuterToAnti.NAME,
          NotInToAnti.NAME,
          PushLimit.NAME,
          DropSort.NAME,
          AggregateFromMetadata.NAME,
          SplitDistinct.NAME,
          SharedSubplans.RULE,
          PruneColumns.NAME,
          DropUnusedJoin.NAME,
          DropDistinct.NAME,
          JoinOrder.NAME,
          InnerToSemi.NAME,
          AggregateBelowExpand.NAME,
          DropDependentKeys.NAME,
          FactorSums.NAME,
          GroupByConditions.NAME,
          AggregateBelowJoin.NAME,
          CountRows.NAME,
          MergeAggregates.NAME,
          ComputeBelowJoin.NAME,
          PruneFields.NAME,
          "runtime-filters",
          "adaptive",
          "partial-aggregation");

  private RuleNames() {}

  /** Every rule that can be switched off. */
  public static List<String> all() {
    return Stream.concat(GENERAL.stream(), SelfJoins.RULES.stream()).toList();
  }

  /** The rules that a list of names and groups, with commas between them, stands for. */
  public static Set<String> parse(String setting) {
    Set<String> rules = new HashSet<>();
    for (String part : setting.split(",", -1)) {
      rules.addAll(expand(part.strip().toLowerCase(Locale.ROOT)));
    }
    return rules;
  }

  private static List<String> expand(String name) {
    Map<String, List<String>> groups =
        Map.of("self-join", SelfJoins.RULES, "optional", all(), "", List.of());
    if (groups.containsKey(name)) {
      return groups.get(name);
    }
    if (all().contains(name)) {
      return List.of(name);
    }
    List<String> known = Stream.concat(all().stream(), Stream.of("self-join", "optional")).toList();
    throw new QuernException(
            ErrorCode.INVALID_SETTING, "There is no rule `" + name + "` to switch off")
        .withHint(Suggestions.didYouMean(name, known));
  }
}
