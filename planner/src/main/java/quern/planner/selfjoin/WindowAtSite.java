package quern.planner.selfjoin;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;
import quern.planner.algebra.Facts;
import quern.planner.algebra.Guards;
import quern.planner.algebra.Lists;
import quern.planner.algebra.Rels;
import quern.planner.algebra.Rex;
import quern.planner.subquery.Match;

/** Answers a lookup with windows at a site of its right relation in its left plan. */
final class WindowAtSite {
  private final Lookup lookup;
  private final Block inner;
  private final Attempt attempt;

  /** What the left row must pass to match anything. */
  private final RexNode leftTest;

  private WindowAtSite(Lookup lookup, Block inner, RexNode leftTest, Attempt attempt) {
    this.lookup = lookup;
    this.inner = inner;
    this.leftTest = leftTest;
    this.attempt = attempt;
  }

  static Lookup.@Nullable Answer solve(Lookup original, Attempt attempt) {
    Block block = Block.of(original.right());
    Lookup flat = original.over(block.rows(), block.columns());
    List<Block.Condition> filters = new ArrayList<>(block.conditions());
    List<RexNode> riskyFilters = new ArrayList<>();
    List<RexNode> leftTests = new ArrayList<>();
    List<RexNode> between = new ArrayList<>();
    for (RexNode condition : flat.conditions()) {
      if (flat.readsLeft(condition)) {
        (flat.readsRight(condition) ? between : leftTests).add(condition);
      } else if (Rex.canFail(condition)) {
        riskyFilters.add(condition);
      } else {
        filters.add(Block.Condition.of(condition));
      }
    }
    List<Measure> measures =
        flat.measures().stream().map(measure -> measure.where(Rex.and(riskyFilters))).toList();
    Lookup lookup =
        new Lookup(flat.left(), flat.right(), between, measures, flat.join(), flat.via());
    return new WindowAtSite(
            lookup,
            block.withConditions(filters),
            Rex.shift(Rex.and(leftTests), -flat.rightWidth()),
            attempt)
        .solve();
  }

  private Lookup.@Nullable Answer solve() {
    for (Site site : SiteSearch.find(lookup.left(), inner, lookup.conditions())) {
      Lookup.Answer answer = solveAt(site);
      if (answer != null) {
        return answer;
      }
    }
    return null;
  }

  private Lookup.@Nullable Answer solveAt(Site site) {
    List<Frame> frames =
        framesThatOccur(Frames.of(site.conditions(), site.width(), attempt.zone()), site);
    if (frames.isEmpty()) {
      return attempt.decline("its condition is not equal keys and a range of one value");
    }
    if (lookup.via().contains(Shape.GRAINS) && !site.innerFilter().equals(Rex.TRUE)) {
      return attempt.decline("its aggregates are of different rows");
    }
    RexNode evaluated = evaluatedRows(site, frames.get(0));
    if (evaluated == null) {
      return attempt.decline("a window would evaluate an expression that can fail on more rows");
    }
    if (!new WindowCost(lookup, frames.get(0), attempt.estimates()).pays(site, inner)) {
      return attempt.decline("the join is estimated to be cheaper");
    }
    List<Shape> rules = new ArrayList<>(lookup.via());
    List<RexNode> columns = new ArrayList<>();
    // Where other tables decide which rows ask, a window cannot tell on which it may fail.
    boolean unasked = !lookup.isEager() && !knowsAskers(site);
    boolean allAsked =
        (lookup.isEager() && !lookup.via().contains(Shape.ROLL_UP))
            || (everyRowAsks(site) && frames.get(0).applies(site.base()).equals(Rex.TRUE));
    List<Overflows> steps =
        lookup.measures().stream()
            .map(
                measure ->
                    (measure.canFail() ? measure.where(evaluated) : measure)
                        .where(site.innerFilter()))
            .map(
                measure ->
                    allAsked ? Overflows.raised(measure) : Overflows.deferred(measure, unasked))
            .toList();
    List<Measure> measures = steps.stream().flatMap(step -> step.measures().stream()).toList();
    // Beside an aggregate over the frame, a rank may need a second sort.
    boolean ranks =
        frames.size() == 1
            && measures.stream()
                .allMatch(measure -> Ranks.of(measure, frames.get(0), site.base()) != null);
    for (Measure filtered : measures) {
      RexNode rank = ranks ? Ranks.of(filtered, frames.get(0), site.base()) : null;
      Lists.place(rank == null ? frames.get(0).shape() : Shape.RANK, rules);
      columns.add(rank == null ? firstThatApplies(filtered, frames, site.base()) : rank);
    }
    return attempt.fire(rules) ? answer(site.append(columns), steps) : null;
  }

  private Lookup.Answer answer(RelNode rel, List<Overflows> steps) {
    List<RexNode> values = new ArrayList<>();
    int next = Rels.width(lookup.left());
    for (Overflows step : steps) {
      int first = next;
      next += step.measures().size();
      RexNode value = step.finish().apply(Rex.identity(rel).subList(first, next));
      values.add(choose(leftTest, value, lookup.measures().get(values.size()).ofNoRows()));
    }
    return new Lookup.Answer(rel, values);
  }

  private boolean everyRowAsks(Site site) {
    return knowsAskers(site) && site.outerFilter().equals(Rex.TRUE);
  }

  /** Whether the site's own filter tells which rows ask. */
  private boolean knowsAskers(Site site) {
    return site.complete() && leftTest.equals(Rex.TRUE) && !Rex.canFail(site.outerFilter());
  }

  /**
   * The test for the inner rows on which the join evaluates the measures' operands, or null if
   * something can fail and a window cannot tell where the join would have evaluated it.
   */
  private @Nullable RexNode evaluatedRows(Site site, Frame frame) {
    boolean riskyKeys = !frame.partition().stream().allMatch(Guards::isMovable);
    boolean riskyOrder = !frame.order().stream().allMatch(order -> Guards.isMovable(order.key()));
    boolean everyRowAnswers = site.innerFilter().equals(Rex.TRUE);
    boolean everyRowPairs =
        everyRowAsks(site)
            && everyRowAnswers
            && frame.compared().stream()
                .filter(frame.partition()::contains)
                .allMatch(key -> Facts.isNeverNull(site.base(), key));
    // The join evaluates its keys on the rows that either copy wants, and so does the window.
    boolean keysOfAll = everyRowAnswers || (knowsAskers(site) && !Rex.canFail(site.innerFilter()));
    if (!Guards.isMovable(leftTest)
        || (riskyKeys && !keysOfAll)
        || (riskyOrder && !everyRowPairs)) {
      return null;
    }
    if (lookup.isEager() || lookup.measures().stream().noneMatch(Measure::canFail)) {
      return Rex.TRUE;
    }
    if (!knowsAskers(site)) {
      return lookup.measures().stream()
              .flatMap(measure -> measure.operands().stream())
              .allMatch(Guards::isMovable)
          ? Rex.TRUE
          : null;
    }
    // The lookup the other way round: whether some outer row matches this inner one.
    int width = site.width();
    List<RexNode> reversed =
        site.conditions().stream()
            .map(condition -> Rex.remap(condition, column -> (column + width) % (2 * width)))
            .toList();
    List<Frame> askers = framesThatOccur(Frames.of(reversed, width, attempt.zone()), site);
    return askers.isEmpty()
        ? null
        : firstThatApplies(Measure.EXISTS.where(site.outerFilter()), askers, site.base());
  }

  /** Drops the frames that only a NULL would lead to, where there is no such NULL. */
  private static List<Frame> framesThatOccur(List<Frame> frames, Site site) {
    Set<RexNode> tests = new HashSet<>();
    return frames.stream()
        .filter(frame -> tests.add(frame.applies(site.base())))
        .map(frame -> frame.sparingUnpaired(site))
        .toList();
  }

  private static RexNode firstThatApplies(Measure measure, List<Frame> frames, RelNode base) {
    RexNode value = measure.ofNoRows();
    for (int i = frames.size() - 1; i >= 0; i--) {
      value = choose(frames.get(i).applies(base), frames.get(i).measure(measure), value);
    }
    return value;
  }

  private static RexNode choose(RexNode condition, RexNode then, RexNode otherwise) {
    if (condition.equals(Rex.TRUE)) {
      return then;
    }
    return otherwise.equals(Rex.FALSE)
        ? Rex.and(Match.isTrue(condition), then)
        : Rex.ifElse(condition, then, otherwise);
  }
}
