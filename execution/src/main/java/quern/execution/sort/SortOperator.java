package quern.execution.sort;

import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.execution.ExecContext;
import quern.execution.Operator;
import quern.execution.spill.Intake;
import quern.execution.vector.Batch;
import quern.rdd.CloseableIterator;

/** Emits all of its input in order. Rows with equal keys keep the order in which they came. */
public final class SortOperator extends Operator {
  private final CloseableIterator<Batch> input;
  private final List<SortKey> keys;
  private final Intake intake;
  private final SortedRuns runs;
  private @Nullable CloseableIterator<Batch> sorted;

  public SortOperator(CloseableIterator<Batch> input, List<SortKey> keys, ExecContext context) {
    super(context);
    this.input = input;
    this.keys = keys;
    this.intake = new Intake(SortedRows.BYTES_A_ROW, SortedRows.HEAP_BYTES_A_ROW, context);
    this.runs = new SortedRuns(keys, context);
  }

  @Override
  protected @Nullable Batch produce() {
    if (sorted == null) {
      if (!input.hasNext()) {
        return null;
      }
      sorted = intake.fill(input) ? sortIntake() : sortOnDisk();
    }
    return nextOf(sorted);
  }

  @Override
  protected void release() {
    input.close();
    if (sorted != null) {
      sorted.close();
    }
    intake.close();
    runs.close();
  }

  private CloseableIterator<Batch> sortIntake() {
    int batchRows = context.batchRows(intake.rows(), intake.bytes());
    return new SortedRows(intake.take(), keys, context).batches(batchRows, context);
  }

  private CloseableIterator<Batch> sortOnDisk() {
    while (intake.rows() > 0) {
      runs.add(sortIntake());
      intake.close();
      intake.fill(input);
    }
    return runs.merge();
  }
}
