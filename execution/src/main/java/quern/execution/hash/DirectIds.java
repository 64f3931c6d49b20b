package quern.execution.hash;

import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;

/**
 * The ids of one-word keys in a plain array, for as long as the keys lie close together. The two
 * halves of a word are its coordinates, so one number, two numbers or two strings' ids all fit.
 */
final class DirectIds implements AutoCloseable {
  private static final int MOST_BITS = 21;
  private static final int MOST_CELLS_A_KEY = 128;

  private final Allocator allocator;

  /** Each holds an id plus one. */
  private Buffer cells;

  private Axis low = new Axis(0, 0);
  private Axis high = new Axis(0, 0);

  /** The {@code 2^bits} values from {@code base}. */
  private record Axis(long base, int bits) {
    /** Leaves room on both sides, so that keys that drift cause few rebuilds. */
    static Axis covering(long min, long max) {
      int bits = 64 - Long.numberOfLeadingZeros((max - min) * 3 / 2);
      return new Axis(min - ((1L << bits) - (max - min + 1)) / 2, bits);
    }
  }

  DirectIds(Allocator allocator) {
    this.allocator = allocator;
    this.cells = allocator.allocateZeroed(4);
  }

  /**
   * Writes the id of each word, and appends new ones to {@code keys}, which holds {@code size}.
   * Returns how many it holds then, or -1, having changed nothing, if they lie too far apart.
   */
  int assign(long[] words, int rows, int[] ids, Buffer keys, int size) {
    if (!locate(words, rows, ids)) {
      if (!widen(words, rows, keys, size)) {
        return -1;
      }
      locate(words, rows, ids);
    }
    Buffer known = cells;
    int count = size;
    for (int row = 0; row < rows; row++) {
      int id = known.getInt(ids[row]);
      if (id == 0) {
        keys.setLong(count, words[row]);
        id = ++count;
        known.setInt(ids[row], id);
      }
      ids[row] = id - 1;
    }
    return count;
  }

  @Override
  public void close() {
    cells.close();
  }

  /** Writes each word's cell, and tells whether all have one. */
  private boolean locate(long[] words, int rows, int[] places) {
    long lowBase = low.base();
    long highBase = high.base();
    int lowBits = low.bits();
    long allLows = 0;
    long allHighs = 0;
    for (int row = 0; row < rows; row++) {
      long x = (int) words[row] - lowBase;
      long y = (words[row] >> 32) - highBase;
      allLows |= x;
      allHighs |= y;
      places[row] = (int) (x + (y << lowBits));
    }
    return ((allLows >>> lowBits) | (allHighs >>> high.bits())) == 0;
  }

  private boolean widen(long[] words, int rows, Buffer keys, int size) {
    int minLow = Integer.MAX_VALUE;
    int maxLow = Integer.MIN_VALUE;
    int minHigh = Integer.MAX_VALUE;
    int maxHigh = Integer.MIN_VALUE;
    for (int i = -size; i < rows; i++) {
      long word = i < 0 ? keys.getLong(~i) : words[i];
      minLow = Math.min(minLow, (int) word);
      maxLow = Math.max(maxLow, (int) word);
      minHigh = Math.min(minHigh, (int) (word >> 32));
      maxHigh = Math.max(maxHigh, (int) (word >> 32));
    }
    low = Axis.covering(minLow, maxLow);
    high = Axis.covering(minHigh, maxHigh);
    int bits = low.bits() + high.bits();
    if (bits > MOST_BITS || 1L << bits > ((long) size + rows) * MOST_CELLS_A_KEY) {
      return false;
    }
    cells.close();
    cells = allocator.allocateZeroed(4L << bits);
    for (int id = 0; id < size; id++) {
      long word = keys.getLong(id);
      cells.setInt((int) word - low.base() + (((word >> 32) - high.base()) << low.bits()), id + 1);
    }
    return true;
  }
}
