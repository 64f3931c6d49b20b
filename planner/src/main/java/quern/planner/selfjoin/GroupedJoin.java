package quern.planner.selfjoin;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;
import quern.execution.type.DecimalType;
import quern.planner.algebra.Facts;
import quern.planner.algebra.Lists;
import quern.planner.algebra.Nulls;
import quern.planner.algebra.Rels;
import quern.planner.algebra.Rex;
import quern.planner.algebra.Types;
import quern.planner.subquery.Match;

/**
 * The spelling that groups a join's pairs by values of the left row. Each left row looks up partial
 * results, and the aggregate merges those, since nothing says that a group has just one left row.
 */
final class GroupedJoin {
  private final Split split;
  private final List<RexNode> keys;
  private final List<Measure> lookedUp = new ArrayList<>();
  private final List<Measure> merges = new ArrayList<>();

  /** Each result of the original aggregate, over the keys and the merges. */
  private final List<RexNode> results = new ArrayList<>();

  private GroupedJoin(Split split, List<RexNode> keys) {
    this.split = split;
    this.keys = keys;
  }

  static @Nullable RelNode rewrite(Aggregate aggregate, Split split, Attempt attempt) {
    Equalities equalities =
        new Equalities(split.type() == JoinRelType.INNER ? split.conditions() : List.of());
    UnaryOperator<RexNode> onLeft =
        value -> Objects.requireNonNullElse(equalities.within(value, split.leftColumns()), value);
    List<RexNode> keys =
        aggregate.getGroupSet().asList().stream().map(split.columns()::get).map(onLeft).toList();
    if (!split.leftColumns().contains(Rex.columns(keys))) {
      return null;
    }
    GroupedJoin grouped = new GroupedJoin(split, keys);
    for (Measure measure : Measure.of(aggregate.getAggCallList(), split.columns())) {
      RexNode result =
          grouped.add(
              split.rightColumns().contains(Rex.columns(measure.operands()))
                  ? measure
                  : measure.map(onLeft));
      if (result == null) {
        return attempt.decline(
            measure.function() + " cannot be computed one row's matches at a time");
      }
      grouped.results.add(result);
    }
    return grouped.build(attempt);
  }

  private @Nullable RelNode build(Attempt attempt) {
    boolean inner = split.type() == JoinRelType.INNER;
    RexNode matched = inner ? lookUp(Measure.EXISTS) : Rex.TRUE;
    Lookup.Answer answer =
        lookedUp.isEmpty()
            ? null
            : Lookup.of(
                    split.left(), split.right(), split.conditions(), lookedUp, Lookup.Form.PAIRS)
                .solve(attempt);
    if (answer == null) {
      return null;
    }
    RelNode rows =
        Rels.project(answer.rel(), Lists.concat(Rex.identity(split.left()), answer.values()));
    RelNode groups = Measure.aggregate(Rels.filter(rows, matched), keys, merges);
    return Rels.project(
        groups, Lists.concat(Rex.identity(groups).subList(0, keys.size()), results));
  }

  private @Nullable RexNode add(Measure measure) {
    ImmutableBitSet read = Rex.columns(measure.operands());
    if (split.leftColumns().contains(read)) {
      return ofLeftRow(measure);
    }
    return split.rightColumns().contains(read) && skipsPadding(measure)
        ? ofRightRows(measure.map(operand -> Rex.shift(operand, -split.leftWidth())))
        : null;
  }

  /** The join repeats a left row once for each match. */
  private @Nullable RexNode ofLeftRow(Measure measure) {
    if (measure.ignoresDuplicates()) {
      return merge(measure);
    }
    RexNode matches = lookUp(Measure.COUNT_ROWS);
    RexNode repeats =
        split.type() == JoinRelType.INNER
            ? matches
            : Rex.resolve("greatest", matches, Rex.bigint(1));
    if (measure.function().equals("count")) {
      RexNode counted = Rex.and(measure.arguments().stream().map(Rex::isNotNull).toList());
      return Rex.coalesce(
          merge(Measure.resolve("sum", repeats).where(Rex.and(measure.filter(), counted))),
          Rex.bigint(0));
    }
    if (measure.function().equals("sum") && measure.type().isNumeric()) {
      RexNode value = measure.arguments().get(0);
      RexNode product = Rex.resolve("*", value, repeats);
      boolean rounds =
          Types.dataType(product) instanceof DecimalType decimal
              && measure.type() instanceof DecimalType wanted
              && decimal.scale() < wanted.scale();
      return rounds
          ? null
          : Rex.cast(
              merge(Measure.resolve("sum", Match.onlyIf(measure.filter(), product))),
              measure.type());
    }
    Partials steps = measure.function().equals("avg") ? Partials.of(measure) : null;
    List<RexNode> parts =
        steps == null
            ? List.of()
            : steps.partials().stream().map(this::ofLeftRow).filter(Objects::nonNull).toList();
    return steps == null || parts.size() < steps.partials().size()
        ? null
        : steps.finish().apply(parts);
  }

  private @Nullable RexNode ofRightRows(Measure measure) {
    ImmutableBitSet keyColumns =
        Rex.columns(keys.stream().filter(RexInputRef.class::isInstance).toList());
    boolean sameMatches =
        !keys.isEmpty()
            && keyColumns.contains(Rex.columns(split.conditions()).intersect(split.leftColumns()));
    boolean oneRowEach = !keys.isEmpty() && Facts.isUnique(split.left(), keyColumns);
    if (oneRowEach
        || (sameMatches && (measure.ignoresDuplicates() || measure.function().equals("avg")))) {
      return merge(Measure.of("any_value", measure.type(), lookUp(measure)));
    }
    Partials steps = Partials.of(measure);
    return steps == null
        ? null
        : steps
            .finish()
            .apply(
                steps.merge(steps.partials().stream().map(this::lookUp).toList()).stream()
                    .map(this::merge)
                    .toList());
  }

  /**
   * Whether the row of NULLs that a left join gives an unmatched row adds nothing to the measure.
   */
  private boolean skipsPadding(Measure measure) {
    return split.type() == JoinRelType.INNER
        || Nulls.rejects(measure.filter(), split.rightColumns())
        || (measure.arguments().size() == 1
            && Nulls.isNull(measure.arguments().get(0), split.rightColumns())
            && !Set.of("first", "last", "any_value").contains(measure.function()));
  }

  /** A column, after the left row's own, with a measure of its matches. */
  private RexNode lookUp(Measure measure) {
    return Rex.column(split.leftWidth() + Lists.place(measure, lookedUp), measure.type());
  }

  private RexNode merge(Measure measure) {
    return Rex.column(keys.size() + Lists.place(measure, merges), measure.type());
  }
}
