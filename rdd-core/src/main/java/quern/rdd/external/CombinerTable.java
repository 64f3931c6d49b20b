package quern.rdd.external;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import quern.rdd.CloseableIterator;
import quern.rdd.Keys;
import quern.rdd.Pair;
import quern.rdd.codec.ObjectSizes;
import quern.rdd.function.Function;
import quern.rdd.function.Function2;

/**
 * An open-addressing map from keys to their combiners. A combiner that is a boxed number is kept as
 * its bits, since storing a new box into a large, old array is what makes a collector slow.
 */
final class CombinerTable<K, C> {
  static final int MOST_KEYS = 1 << 27;

  private static final int FIRST_SLOTS = 64;
  private static final int GOLDEN_RATIO = 0x9E3779B9;
  private static final int SAMPLES = 32;

  /** Stands for a combiner whose bits are in {@link #numbers}. */
  private enum Unboxed {
    INT,
    LONG,
    DOUBLE
  }

  /** For each slot, the key and the combiner. */
  private @Nullable Object[] objects = new Object[2 * FIRST_SLOTS];

  /** For each slot, the key's hash above its count of updates (0 if free), and unboxed bits. */
  private long[] numbers = new long[2 * FIRST_SLOTS];

  /** The slots in use, in the order in which their keys came. */
  private int[] arrivals = new int[FIRST_SLOTS / 2];

  private int shift = Integer.numberOfLeadingZeros(FIRST_SLOTS - 1);
  private int size;

  /** Merges {@code value} into the combiner of {@code key}. */
  <V> void update(K key, V value, Function<V, C> create, Function2<C, V, C> merge)
      throws Exception {
    int hash = Keys.hash(key);
    int mask = numbers.length - 1;
    for (int at = home(hash); ; at = (at + 2) & mask) {
      long state = numbers[at];
      if (state == 0) {
        insert(at, key, hash, create.call(value));
        return;
      }
      if (hashOf(state) == hash && Objects.equals(key, objects[at])) {
        // The count stops short of the hash above it.
        numbers[at] = (int) state == Integer.MAX_VALUE ? state : state + 1;
        store(at, merge.call(combiner(at), value));
        return;
      }
    }
  }

  boolean isHalfFull() {
    return size >= MOST_KEYS / 2;
  }

  /**
   * Estimates the heap in use from a few entries. Each is drawn with a weight that is half its
   * share of the updates, so that one huge group is not missed.
   */
  long estimateBytes() {
    double updates = 0;
    for (int at = 0; at < numbers.length; at += 2) {
      updates += (int) numbers[at];
    }
    double step = 2 * updates / SAMPLES;
    double ahead = step / 2;
    double bytes = 12.0 * numbers.length + 4.0 * arrivals.length;
    for (int at = 0; at < numbers.length; at += 2) {
      if (numbers[at] != 0) {
        double weight = (int) numbers[at] + updates / size;
        ahead -= weight;
        if (ahead < 0) {
          double draws = Math.ceil(-ahead / step);
          ahead += draws * step;
          long entry = ObjectSizes.of(objects[at]) + ObjectSizes.of(objects[at + 1]);
          bytes += (double) entry * draws * step / weight;
        }
      }
    }
    return (long) bytes;
  }

  /** Empties the table into pairs, ordered by the key's hash and then by arrival. */
  CloseableIterator<Pair<K, C>> drain() {
    long[] order = new long[size];
    for (int i = 0; i < size; i++) {
      order[i] = (long) hashOf(numbers[arrivals[i]]) << 32 | i;
    }
    Arrays.sort(order);
    return CloseableIterator.<Integer>of(IntStream.range(0, size).iterator())
        .map(i -> remove(arrivals[(int) order[i]]));
  }

  @SuppressWarnings({"unchecked", "NullAway"}) // Keys and combiners may be null.
  private Pair<K, C> remove(int at) {
    Pair<K, C> entry = new Pair<>((K) objects[at], combiner(at));
    objects[at] = null;
    objects[at + 1] = null;
    return entry;
  }

  private void insert(int at, K key, int hash, C combiner) {
    objects[at] = key;
    numbers[at] = (long) hash << 32 | 1;
    store(at, combiner);
    arrivals[size++] = at;
    if (size == arrivals.length) {
      grow();
    }
  }

  @SuppressWarnings({"unchecked", "NullAway"}) // It is what store was given.
  private C combiner(int at) {
    Object held = objects[at + 1];
    if (held == Unboxed.INT) {
      return (C) Integer.valueOf((int) numbers[at + 1]);
    }
    if (held == Unboxed.LONG) {
      return (C) Long.valueOf(numbers[at + 1]);
    }
    if (held == Unboxed.DOUBLE) {
      return (C) Double.valueOf(Double.longBitsToDouble(numbers[at + 1]));
    }
    return (C) held;
  }

  private void store(int at, C combiner) {
    Object held = combiner;
    if (combiner instanceof Integer number) {
      held = Unboxed.INT;
      numbers[at + 1] = number;
    } else if (combiner instanceof Long number) {
      held = Unboxed.LONG;
      numbers[at + 1] = number;
    } else if (combiner instanceof Double number) {
      held = Unboxed.DOUBLE;
      numbers[at + 1] = Double.doubleToRawLongBits(number);
    }
    if (objects[at + 1] != held) {
      objects[at + 1] = held;
    }
  }

  /** Keys go back in the order of arrival, so the frequent ones tend to get their home slots. */
  private void grow() {
    @Nullable Object[] oldObjects = objects;
    long[] oldNumbers = numbers;
    objects = new Object[2 * oldObjects.length];
    numbers = new long[objects.length];
    arrivals = Arrays.copyOf(arrivals, 2 * size);
    shift--;
    for (int i = 0; i < size; i++) {
      int from = arrivals[i];
      int at = home(hashOf(oldNumbers[from]));
      while (numbers[at] != 0) {
        at = (at + 2) & (numbers.length - 1);
      }
      objects[at] = oldObjects[from];
      objects[at + 1] = oldObjects[from + 1];
      numbers[at] = oldNumbers[from];
      numbers[at + 1] = oldNumbers[from + 1];
      arrivals[i] = at;
    }
  }

  private int home(int hash) {
    return ((hash * GOLDEN_RATIO) >>> shift) << 1;
  }

  private static int hashOf(long state) {
    return (int) (state >> 32);
  }
}
