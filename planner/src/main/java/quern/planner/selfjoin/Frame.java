package quern.planner.selfjoin;

import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import quern.execution.window.WindowFrame;
import quern.planner.algebra.Facts;
import quern.planner.algebra.Rex;
import quern.planner.subquery.Match;

/**
 * The rows that a self-join's condition matches with a row, as a window.
 *
 * @param compared the row's values that the condition compares: where one is NULL nothing matches,
 *     although a window would group NULL with NULL
 */
record Frame(
    Shape shape,
    List<RexNode> partition,
    List<Over.Order> order,
    WindowFrame rows,
    List<RexNode> compared) {
  /** The rows that sort before the current row's peers. */
  static final WindowFrame BEFORE =
      new WindowFrame(
          WindowFrame.Unit.RANGE,
          WindowFrame.Bound.UNBOUNDED_PRECEDING,
          WindowFrame.Bound.CURRENT_ROW,
          WindowFrame.Exclusion.GROUP);

  /** Whether this frame holds for a row of {@code base}. It is never NULL. */
  RexNode applies(RelNode base) {
    return Rex.and(
        compared.stream()
            .distinct()
            .filter(value -> !Facts.isNeverNull(base, value))
            .map(Rex::isNotNull)
            .toList());
  }

  /**
   * The same frame, with the sort keys that can fail left NULL in the rows that have no partner in
   * their partition. The join never evaluates them there.
   */
  Frame sparingUnpaired(Site site) {
    List<RexNode> risky =
        order.stream()
            .map(Over.Order::key)
            .filter(key -> Rex.canFail(key) && !partition.contains(key))
            .toList();
    if (risky.isEmpty()) {
      return this;
    }
    RexNode paired = paired(site);
    UnaryOperator<RexNode> guard = key -> risky.contains(key) ? Match.onlyIf(paired, key) : key;
    return new Frame(
        shape,
        partition,
        order.stream().map(key -> key.withKey(guard.apply(key.key()))).toList(),
        rows,
        compared.stream().map(guard).toList());
  }

  private RexNode paired(Site site) {
    Frame whole =
        new Frame(
            Shape.PARTITION,
            partition,
            List.of(),
            WindowFrame.WHOLE_PARTITION,
            compared.stream().filter(partition::contains).toList());
    RexNode asks = Rex.canFail(site.outerFilter()) ? Rex.TRUE : site.outerFilter();
    RexNode answers = Rex.canFail(site.innerFilter()) ? Rex.TRUE : site.innerFilter();
    if (asks.equals(Rex.TRUE) && answers.equals(Rex.TRUE)) {
      return whole.applies(site.base());
    }
    return Rex.and(
        whole.applies(site.base()),
        Rex.or(
            Rex.and(asks, whole.measure(Measure.EXISTS.where(answers))),
            Rex.and(answers, whole.measure(Measure.EXISTS.where(asks)))));
  }

  boolean holdsOwnRow() {
    return rows.exclusion() == WindowFrame.Exclusion.NO_OTHERS
        && !rows.start().strict()
        && !rows.end().strict()
        && rows.start().kind() != WindowFrame.Kind.FOLLOWING
        && rows.end().kind() != WindowFrame.Kind.PRECEDING;
  }

  /** A measure of the frame's rows, for a row that it {@link #applies} to. */
  RexNode measure(Measure measure) {
    if (measure.isExists()) {
      return holdsOwnRow() && !measure.isFiltered()
          ? Rex.TRUE
          : Rex.compare(">", measure(Measure.COUNT_ROWS.where(measure.filter())), Rex.bigint(0));
    }
    // NULLs sort last, where only a frame without an end reaches them.
    Measure comparable =
        shape == Shape.OTHER_ROWS ? measure.where(Rex.isNotNull(order.get(0).key())) : measure;
    return new Over(comparable, partition, order, rows);
  }
}
