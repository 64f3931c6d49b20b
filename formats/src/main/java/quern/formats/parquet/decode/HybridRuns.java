package quern.formats.parquet.decode;

import static quern.formats.parquet.metadata.DamageException.check;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import quern.execution.memory.Buffer;

/**
 * Integers in the RLE encoding, which mixes runs of one value with runs of packed bits. Loading
 * only lists the runs; after that any value can be read without those before it.
 */
final class HybridRuns {
  private static final String OUT_OF_RANGE =
      "a page refers to a value that is not in its dictionary";

  /** The bits that an unaligned word is sure to hold, in whole bytes. */
  private static final int WORD_BITS = 56;

  /** The index of each run's first value, and last the number of values. */
  private int[] starts = new int[64];

  /** The place in bits of a packed run, or the complement of a repeated value. */
  private long[] contents = new long[64];

  private int runs;
  private int width;
  private long most;
  private @Nullable Buffer data;

  /** Lists the runs of {@code count} values, of which none may be above {@code greatest}. */
  void load(Input in, int bitWidth, int count, int greatest) {
    check(bitWidth <= Integer.SIZE, "a page packs values in over 32 bits");
    data = in.buffer();
    width = bitWidth;
    most = greatest;
    runs = 0;
    for (int done = 0; done < count; ) {
      long header = in.readVarint();
      check(header >>> Integer.SIZE == 0, "a page holds an overlong run");
      boolean packed = (header & 1) != 0;
      int length = (int) Math.min(count - done, (header >>> 1) << (packed ? 3 : 0));
      // Some writers leave out the padding of the last run, so only what is used is taken.
      long content =
          packed ? Byte.SIZE * in.take(((long) length * width + 7) >>> 3) : ~readRepeated(in);
      if (length > 0) {
        add(done, content);
        done += length;
      }
    }
    starts[runs] = count;
  }

  /** Whether the values are one run of {@code value}. */
  boolean isAll(int value) {
    return runs == 1 && contents[0] == ~value;
  }

  /** Writes the values at {@code indexes} to the start of {@code out}. */
  void read(Rows indexes, int[] out) {
    int[] offsets = indexes.offsets();
    long excess =
        offsets == null
            ? readRange(indexes.base(), indexes.count(), out)
            : pick(indexes.base(), offsets, indexes.count(), out);
    check(excess >= 0, OUT_OF_RANGE);
  }

  /** Sets the bits of a zeroed bitmap to the values, which are one bit wide. */
  void toBitmap(Buffer bitmap) {
    Buffer bits = Objects.requireNonNull(data);
    for (int run = 0; run < runs; run++) {
      long content = contents[run];
      int end = starts[run + 1];
      for (long next = starts[run]; next < end; next += WORD_BITS) {
        long word = content < 0 ? - ~content : bits.getLongAt((content + next - starts[run]) >>> 3);
        word &= (1L << Math.min(WORD_BITS, end - next)) - 1;
        bitmap.setLongAt(next >>> 3, bitmap.getLongAt(next >>> 3) | (word << (next & 7)));
      }
    }
  }

  private long readRepeated(Input in) {
    int bytes = (width + 7) >>> 3;
    long value = in.buffer().getLongAt(in.take(bytes)) & ((1L << (Byte.SIZE * bytes)) - 1);
    check(value <= most, OUT_OF_RANGE);
    return value;
  }

  private void add(int start, long content) {
    if (runs + 1 == starts.length) {
      starts = Arrays.copyOf(starts, 2 * starts.length);
      contents = Arrays.copyOf(contents, starts.length);
    }
    starts[runs] = start;
    contents[runs++] = content;
  }

  private int runOf(int index) {
    int found = Arrays.binarySearch(starts, 0, runs, index);
    return found >= 0 ? found : -found - 2;
  }

  private long readRange(int first, int count, int[] out) {
    Buffer bits = Objects.requireNonNull(data);
    long excess = 0;
    for (int done = 0, run = runOf(first); done < count; run++) {
      int length = Math.min(count - done, starts[run + 1] - first - done);
      long content = contents[run];
      if (content < 0) {
        Arrays.fill(out, done, done + length, (int) ~content);
      } else {
        long bit = content + (long) (first + done - starts[run]) * width;
        excess |= BitUnpacker.unpack(bits, bit, width, most, out, done, length);
      }
      done += length;
    }
    return excess;
  }

  private long pick(int base, int[] offsets, int count, int[] out) {
    Buffer bits = Objects.requireNonNull(data);
    long excess = 0;
    int run = runOf(base + offsets[0]) - 1;
    int runEnd = Integer.MIN_VALUE;
    // A repeated run reads no bits and adds its value, so that one loop serves both kinds.
    long origin = 0;
    long step = 0;
    long mask = 0;
    long repeated = 0;
    for (int i = 0; i < count; i++) {
      int offset = offsets[i];
      if (offset >= runEnd) {
        do {
          runEnd = starts[++run + 1] - base;
        } while (offset >= runEnd);
        long content = contents[run];
        step = content < 0 ? 0 : width;
        mask = (1L << step) - 1;
        origin = Math.max(content, 0) + (base - starts[run]) * step;
        repeated = Math.max(~content, 0);
      }
      long bit = origin + offset * step;
      long value = ((bits.getLongAt(bit >>> 3) >>> (bit & 7)) & mask) | repeated;
      excess |= most - value;
      out[i] = (int) value;
    }
    return excess;
  }
}
