package quern.execution.join;

import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.execution.ExecContext;
import quern.execution.Operator;
import quern.execution.memory.Buffer;
import quern.execution.vector.Batch;
import quern.execution.vector.Bitmaps;
import quern.rdd.CloseableIterator;

/** Joins one partition of each side: builds a table of its own, probes it, and settles its rows. */
public final class PartitionJoinOperator extends Operator {
  private final CloseableIterator<Batch> buildInput;
  private final Join join;
  private CloseableIterator<Batch> current;
  private @Nullable JoinTable table;
  private @Nullable Buffer matched;

  public PartitionJoinOperator(
      CloseableIterator<Batch> left,
      CloseableIterator<Batch> right,
      Join join,
      ExecContext context) {
    super(context);
    this.join = join;
    this.buildInput = join.build() == Side.LEFT ? left : right;
    this.current = join.build() == Side.LEFT ? right : left;
  }

  @Override
  protected @Nullable Batch produce() {
    if (table == null) {
      List<Batch> batches = buildInput.toList();
      table = new JoinTable(join, batches, Parallel.SERIAL, context.allocator());
      batches.forEach(Batch::close);
      matched =
          join.tracksBuildRows()
              ? context.allocator().allocateZeroed(Bitmaps.bytes(table.rows().rows()))
              : null;
      current = new ProbeOperator(current, join, table, matched, context);
    }
    if (!current.hasNext() && matched != null) {
      current = new BuildRowsOperator(join, table, matched, 0, table.rows().rows(), context);
      matched.close();
      matched = null;
    }
    return current.hasNext() ? current.next() : null;
  }

  @Override
  protected void release() {
    buildInput.close();
    current.close();
    if (matched != null) {
      matched.close();
    }
    if (table != null) {
      table.close();
    }
  }
}
