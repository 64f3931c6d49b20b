package quern.execution.eval;

import static quern.execution.type.Primitive.BOOLEAN;

import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;
import quern.execution.vector.Bitmaps;
import quern.execution.vector.Vector;

/**
 * Three-valued AND and OR: each operand sees the rows that none before it has decided.
 *
 * @param deciding the value that settles a row: 0 for AND, 1 for OR
 */
record LogicEvaluator(List<Evaluator> operands, int deciding, Allocator allocator)
    implements Evaluator {
  private static final int SAW_NULL = 2;
  private static final int DECIDED = 1;

  @Override
  public Vector evaluate(Vector[] columns, int @Nullable [] rows, int count) {
    PendingRows pending = new PendingRows(rows, count);
    byte[] states = new byte[count];
    int[] undecided = new int[count];
    for (int i = 0; i < operands.size() && pending.count() > 0; i++) {
      try (Vector values = operands.get(i).evaluate(columns, pending.rows(), pending.count())) {
        pending.keep(undecided, note(values, pending.slots(), states, undecided));
      }
    }
    Buffer truths = allocator.allocate(count);
    Buffer validity = null;
    for (int slot = 0; slot < count; slot++) {
      truths.setByte(slot, (byte) ((states[slot] & DECIDED) ^ deciding ^ 1));
      if (states[slot] == SAW_NULL) {
        validity = validity == null ? Bitmaps.allSet(count, allocator) : validity;
        validity.clearBit(slot);
      }
    }
    return Vector.fixed(BOOLEAN, count, validity, truths);
  }

  private int note(Vector values, int[] slots, byte[] states, int[] undecided) {
    Buffer truths = values.data();
    int left = 0;
    for (int i = 0; i < values.length(); i++) {
      int state = values.isNull(i) ? SAW_NULL : (truths.getByte(i) & 1) ^ deciding ^ 1;
      states[slots[i]] |= (byte) state;
      undecided[left] = i;
      left += ~state & DECIDED;
    }
    return left;
  }
}
