package quern.execution.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;

/**
 * Picks rows of vectors. Fixed-width values are copied. The others become a dictionary vector over
 * the source, at four bytes a row; {@link VectorBuilder} makes a copy that stands alone.
 */
public final class Gather {
  private Gather() {}

  /** The first {@code count} of {@code rows}, which may repeat and be in any order. */
  public static Vector rows(Vector source, int[] rows, int count, Allocator allocator) {
    return gather(source, rows, count, validity(source, rows, count, allocator), allocator);
  }

  public static Batch rows(Batch source, int[] rows, int count, Allocator allocator) {
    return new Batch(count, rows(source.columns(), rows, count, allocator));
  }

  public static Vector[] rows(Vector[] sources, int[] rows, int count, Allocator allocator) {
    Vector[] columns = new Vector[sources.length];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = rows(sources[i], rows, count, allocator);
    }
    return columns;
  }

  /** Like {@link #rows}, but a negative row gives NULL. */
  public static Vector rowsOrNull(Vector source, int[] rows, int count, Allocator allocator) {
    if (source.length() == 0) {
      return Vectors.nulls(source.type(), count, allocator);
    }
    int[] clamped = new int[count];
    for (int i = 0; i < count; i++) {
      clamped[i] = Math.max(rows[i], 0);
    }
    try (Buffer present = Bitmaps.notNegative(rows, count, allocator);
        Buffer valid = validity(source, clamped, count, allocator)) {
      return gather(
          source, clamped, count, Bitmaps.and(present, valid, count, allocator), allocator);
    }
  }

  /** The {@code count} rows from {@code from}. */
  public static Vector range(Vector source, int from, int count, Allocator allocator) {
    if (from == 0 && count == source.length()) {
      return source.retain();
    }
    int width = source.layout().width();
    Buffer validity = Bitmaps.range(source.validity(), from, count, allocator);
    if (width == 0) {
      Buffer indices = allocator.allocate(4L * count);
      for (int i = 0; i < count; i++) {
        indices.setInt(i, source.position(from + i));
      }
      return Vector.dictionary(count, validity, indices, source.values().retain());
    }
    Buffer data = allocator.allocate((long) count * width);
    data.copyFrom(0, source.data(), (long) from * width, (long) count * width);
    return Vector.fixed(source.type(), count, validity, data);
  }

  public static Batch range(Batch source, int from, int count, Allocator allocator) {
    Vector[] columns = new Vector[source.width()];
    Arrays.setAll(columns, i -> range(source.column(i), from, count, allocator));
    return new Batch(count, columns);
  }

  /** The row numbers from {@code from}. */
  public static int[] sequence(int from, int count) {
    int[] rows = new int[count];
    for (int i = 0; i < count; i++) {
      rows[i] = from + i;
    }
    return rows;
  }

  private static @Nullable Buffer validity(
      Vector source, int[] rows, int count, Allocator allocator) {
    Buffer validity = source.validity();
    return validity == null ? null : Bitmaps.gather(validity, 0, rows, count, allocator);
  }

  private static Vector gather(
      Vector source, int[] rows, int count, @Nullable Buffer validity, Allocator allocator) {
    int width = source.layout().width();
    if (width > 0) {
      Buffer data = allocator.allocate((long) count * width);
      copy(width, source.data(), rows, 0, count, data, 0);
      return Vector.fixed(source.type(), count, validity, data);
    }
    Buffer indices = allocator.allocate(4L * count);
    if (source.isDictionary()) {
      copyInts(source.indices(), rows, 0, count, indices, 0);
    } else {
      for (int i = 0; i < count; i++) {
        indices.setInt(i, rows[i]);
      }
    }
    return Vector.dictionary(count, validity, indices, source.values().retain());
  }

  /**
   * Copies the values at {@code rows[from..from + count)} to {@code target} from row {@code at}.
   */
  public static void copy(
      int width, Buffer source, int[] rows, int from, int count, Buffer target, int at) {
    switch (width) {
      case 8 -> copyLongs(source, rows, from, count, target, at);
      case 4 -> copyInts(source, rows, from, count, target, at);
      case 16 -> copyWide(source, rows, from, count, target, at);
      case 2 -> {
        for (int i = 0; i < count; i++) {
          target.setShort((long) at + i, source.getShort(rows[from + i]));
        }
      }
      default -> {
        for (int i = 0; i < count; i++) {
          target.setByte((long) at + i, source.getByte(rows[from + i]));
        }
      }
    }
  }

  private static void copyInts(
      Buffer source, int[] rows, int from, int count, Buffer target, long at) {
    for (int i = 0; i < count; i++) {
      target.setInt(at + i, source.getInt(rows[from + i]));
    }
  }

  private static void copyLongs(
      Buffer source, int[] rows, int from, int count, Buffer target, long at) {
    for (int i = 0; i < count; i++) {
      target.setLong(at + i, source.getLong(rows[from + i]));
    }
  }

  private static void copyWide(
      Buffer source, int[] rows, int from, int count, Buffer target, long at) {
    for (int i = 0; i < count; i++) {
      long row = rows[from + i];
      target.setLong(2 * (at + i), source.getLong(2 * row));
      target.setLong(2 * (at + i) + 1, source.getLong(2 * row + 1));
    }
  }
}
