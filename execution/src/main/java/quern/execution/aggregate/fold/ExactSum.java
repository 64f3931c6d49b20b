package quern.execution.aggregate.fold;

import java.util.List;
import quern.execution.aggregate.RunAccumulator;
import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;
import quern.execution.type.DataType;
import quern.execution.type.DecimalType;
import quern.execution.type.Layout;
import quern.execution.type.Primitive;
import quern.execution.vector.Bitmaps;
import quern.execution.vector.Vector;
import quern.execution.vector.VectorBuilder;

/**
 * The sum and count of integers, decimals or intervals, in 128 bits, so that only a total that is
 * too large overflows and no order of adding does.
 *
 * <p>A group's sum is {@code carries * 2^64 + low} with a signed {@code low}: while it fits one
 * word, as nearly all do, adding touches nothing else.
 */
final class ExactSum extends WordStates implements RunAccumulator {
  static final List<DataType> STATE_TYPES =
      List.of(new DecimalType(DecimalType.MAX_PRECISION, 0), Primitive.BIGINT);

  private static final int LOW = 0;
  private static final int COUNT = 1;
  private static final int CARRIES = 2;
  private static final int WORDS = 3;

  private final ExactTotals totals;

  ExactSum(ExactTotals totals, Allocator allocator) {
    super(WORDS, allocator);
    this.totals = totals;
  }

  @Override
  public void add(int[] groups, Vector[] arguments, int rows) {
    Vector values = arguments[0];
    if (values.layout() == Layout.INT64 || values.layout() == Layout.INT32) {
      addIntegers(groups, values, rows);
    } else if (values.layout() == Layout.INT128) {
      addWides(groups, values, rows);
    } else {
      addAny(groups, values, rows);
    }
  }

  @Override
  public void addRun(int group, Vector[] arguments, int[] rows, int from, int to) {
    Vector values = arguments[0];
    if (values.layout() == Layout.INT64) {
      addLongRun(group, values.data(), rows, from, to);
    } else if (values.layout() == Layout.INT128) {
      addWideRun(group, values.data(), rows, from, to);
    } else {
      long sum = 0;
      for (int i = from; i < to; i++) {
        sum += values.getLong(rows[i]);
      }
      addLong(group, sum, to - from);
    }
  }

  @Override
  public void merge(int[] groups, Vector[] state, int rows) {
    Buffer sums = state[0].data();
    Buffer counts = state[1].data();
    for (int row = 0; row < rows; row++) {
      addWide(groups[row], sums.getLong(2L * row), sums.getLong(2L * row + 1), counts.getLong(row));
    }
  }

  @Override
  public Vector[] state(int firstGroup, int count) {
    return new Vector[] {
      wideSums(STATE_TYPES.get(0), firstGroup, count),
      word(COUNT, Primitive.BIGINT, firstGroup, count)
    };
  }

  @Override
  public Vector result(int firstGroup, int count) {
    if (totals.holdsAnyLong() && allFitLongs(firstGroup, count)) {
      return wideSums(totals.type(), firstGroup, count);
    }
    VectorBuilder out = new VectorBuilder(totals.type(), count, allocator);
    for (int i = 0; i < count; i++) {
      long at = ((long) firstGroup + i) * WORDS;
      totals.append(states.getLong(at + LOW), high(at), states.getLong(at + COUNT), out);
    }
    return out.build();
  }

  private Vector wideSums(DataType type, int firstGroup, int count) {
    Buffer sums = allocator.allocate(16L * count);
    for (int i = 0; i < count; i++) {
      long at = ((long) firstGroup + i) * WORDS;
      sums.setLong(2L * i, states.getLong(at + LOW));
      sums.setLong(2L * i + 1, high(at));
    }
    return Vector.fixed(type, count, null, sums);
  }

  /** Whether each of these groups has rows, and a sum that fits a {@code long}. */
  private boolean allFitLongs(int firstGroup, int count) {
    long faults = 0;
    for (int i = 0; i < count; i++) {
      long at = ((long) firstGroup + i) * WORDS;
      faults |= states.getLong(at + CARRIES) | ((states.getLong(at + COUNT) - 1) >> 63);
    }
    return faults == 0;
  }

  private void addLongRun(int group, Buffer values, int[] rows, int from, int to) {
    long wrapped = 0;
    long upperHalves = 0;
    for (int i = from; i < to; i++) {
      long value = values.getLong(rows[i]);
      wrapped += value;
      upperHalves += value >> 32;
    }
    addHalves(group, wrapped, upperHalves, to - from);
  }

  private void addWideRun(int group, Buffer values, int[] rows, int from, int to) {
    long wrapped = 0;
    long upperHalves = 0;
    long beyondLong = 0;
    for (int i = from; i < to; i++) {
      long low = values.getLong(2L * rows[i]);
      wrapped += low;
      upperHalves += low >> 32;
      beyondLong |= values.getLong(2L * rows[i] + 1) ^ (low >> 63);
    }
    if (beyondLong == 0) {
      addHalves(group, wrapped, upperHalves, to - from);
      return;
    }
    for (int i = from; i < to; i++) {
      addWide(group, values.getLong(2L * rows[i]), values.getLong(2L * rows[i] + 1), 1);
    }
  }

  /** Adds longs whose sum may have wrapped; that of their upper halves shows how often. */
  private void addHalves(int group, long wrapped, long upperHalves, int count) {
    long lowerHalves = wrapped - (upperHalves << 32);
    addWide(group, wrapped, (upperHalves + (lowerHalves >>> 32)) >> 32, count);
  }

  private void addIntegers(int[] groups, Vector values, int rows) {
    Buffer data = values.data();
    Buffer validity = values.validity();
    boolean wide = values.layout() == Layout.INT64;
    for (int row = 0; row < rows; row++) {
      long present = validity == null ? -1 : Bitmaps.mask(validity, row);
      addLong(groups[row], (wide ? data.getLong(row) : data.getInt(row)) & present, -present);
    }
  }

  private void addWides(int[] groups, Vector values, int rows) {
    Buffer data = values.data();
    Buffer validity = values.validity();
    for (int row = 0; row < rows; row++) {
      long present = validity == null ? -1 : Bitmaps.mask(validity, row);
      addWide(
          groups[row],
          data.getLong(2L * row) & present,
          data.getLong(2L * row + 1) & present,
          -present);
    }
  }

  private void addAny(int[] groups, Vector values, int rows) {
    for (int row = 0; row < rows; row++) {
      if (!values.isNull(row)) {
        addLong(groups[row], values.getLong(row), 1);
      }
    }
  }

  private void addWide(int group, long low, long high, long count) {
    addLong(group, low, count);
    if (high != low >> 63) {
      carry((long) group * WORDS, high - (low >> 63));
    }
  }

  private void addLong(int group, long value, long count) {
    long at = (long) group * WORDS;
    long before = states.getLong(at + LOW);
    long after = before + value;
    states.setLong(at + LOW, after);
    states.setLong(at + COUNT, states.getLong(at + COUNT) + count);
    if (((before ^ after) & (value ^ after)) < 0) {
      carry(at, value < 0 ? -1 : 1);
    }
  }

  private void carry(long at, long carries) {
    try {
      states.setLong(at + CARRIES, Math.addExact(states.getLong(at + CARRIES), carries));
    } catch (ArithmeticException e) {
      throw totals.overflow();
    }
  }

  private long high(long at) {
    return states.getLong(at + CARRIES) + (states.getLong(at + LOW) >> 63);
  }
}
