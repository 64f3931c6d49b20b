package quern.planner.analysis.frame;

import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.error.ErrorCode;
import quern.error.QuernException;

/**
 * Lets a filter or a sort use what the steps below it no longer give, as Spark does: a column that
 * was selected away, or an aggregate of the grouping just below.
 */
final class MissingColumns {
  private final StepBinder binder;

  MissingColumns(StepBinder binder) {
    this.binder = binder;
  }

  /** The frame of a step that failed with {@code error}, or null if this does not help it. */
  @Nullable Frame retry(Frame.Step step, QuernException error) {
    if (!(step.operation() instanceof Operations.Restriction restriction)
        || (error.code() != ErrorCode.UNRESOLVED_COLUMN
            && error.code() != ErrorCode.INVALID_AGGREGATE)) {
      return null;
    }
    Frame input = step.inputs().get(0);
    try {
      return input.step.operation() instanceof Grouping grouping
          ? regroup(grouping, input, restriction, step.meaning())
          : reveal(step, input);
    } catch (QuernException stillWrong) {
      return null;
    }
  }

  private Frame regroup(
      Grouping grouping, Frame input, Operations.Restriction restriction, Frame.Meaning meaning) {
    Frame regrouped =
        binder.checkAsItIs(
            new Frame.Step(grouping.then(restriction), input.step.inputs(), meaning), input);
    return withoutHidden(regrouped, meaning);
  }

  private Frame reveal(Frame.Step step, Frame input) {
    Frame restricted =
        binder.checkAsItIs(
            new Frame.Step(step.operation(), List.of(withDropped(input)), step.meaning()), null);
    return withoutHidden(restricted, step.meaning());
  }

  private Frame withDropped(Frame frame) {
    Operation operation = frame.step.operation();
    if (operation instanceof Selection selection) {
      operation = selection.keepingDropped();
    } else if (!(operation instanceof Operations.Restriction)) {
      return frame;
    }
    return binder.checkAsItIs(
        new Frame.Step(
            operation, List.of(withDropped(frame.step.inputs().get(0))), frame.step.meaning()),
        frame);
  }

  private Frame withoutHidden(Frame frame, Frame.Meaning meaning) {
    return binder.checkAsItIs(
        new Frame.Step(Selection.of(frame.columns()), List.of(frame), meaning), null);
  }
}
