package quern.execution.vector;

import java.util.Arrays;
import java.util.function.ToLongFunction;
import quern.execution.memory.Allocator;
import quern.execution.type.Layout;

/** How much memory batches take, which dictionaries make two questions. */
public final class Footprint {
  /** Copying rows out of a dictionary does not pay for less than this. */
  private static final long SLACK_BYTES = 4096;

  private Footprint() {}

  /** About the size of a copy without dictionaries. */
  public static long flatBytes(Batch batch) {
    return sum(batch, Footprint::flatBytes);
  }

  /** About the size of a copy of one row. */
  public static long rowBytes(Batch batch, int row) {
    long bytes = 0;
    for (Vector column : batch.columns()) {
      bytes += valueBytes(column, row);
    }
    return bytes;
  }

  /** The memory that the batch keeps alive, with all of each dictionary. */
  public static long pinnedBytes(Batch batch) {
    return sum(batch, Footprint::pinnedBytes);
  }

  /** The greater of the two: what it costs to hold the batch, or a copy of it. */
  public static long bytes(Batch batch) {
    return Math.max(flatBytes(batch), pinnedBytes(batch));
  }

  /** Whether there is a dictionary at any depth. */
  public static boolean hasDictionary(Batch batch) {
    return Arrays.stream(batch.columns()).anyMatch(Footprint::hasDictionary);
  }

  /** The same rows, with a copy of each column that uses only a small part of a dictionary. */
  public static Batch trim(Batch batch, Allocator allocator) {
    Vector[] columns = new Vector[batch.width()];
    Arrays.setAll(columns, i -> trim(batch.column(i), allocator));
    return new Batch(batch.rows(), columns);
  }

  private static Vector trim(Vector vector, Allocator allocator) {
    if (!hasDictionary(vector) || pinnedBytes(vector) <= 2 * flatBytes(vector) + SLACK_BYTES) {
      return vector.retain();
    }
    VectorBuilder copy = new VectorBuilder(vector.type(), vector.length(), allocator);
    copy.appendRange(vector, 0, vector.length());
    return copy.build();
  }

  private static long flatBytes(Vector vector) {
    long rows = vector.length();
    if (vector.isDictionary()) {
      return (long)
          ((double) rows * flatBytes(vector.values()) / Math.max(1, vector.values().length()));
    }
    long bytes = rows * (vector.layout().isFixedWidth() ? vector.layout().width() : Integer.BYTES);
    if (vector.layout() == Layout.BYTES) {
      bytes += vector.offsets().getInt(rows) - vector.offsets().getInt(0);
    }
    for (int i = 0; i < vector.childCount(); i++) {
      bytes += flatBytes(vector.child(i));
    }
    return bytes;
  }

  private static long valueBytes(Vector vector, int row) {
    Layout layout = vector.layout();
    if (layout.isFixedWidth() || vector.isNull(row)) {
      return layout.width();
    }
    if (layout == Layout.STRUCT) {
      long bytes = 0;
      for (int i = 0; i < vector.childCount(); i++) {
        bytes += valueBytes(vector.child(i), vector.position(row));
      }
      return bytes;
    }
    int length = vector.end(row) - vector.start(row);
    return Integer.BYTES
        + (layout == Layout.BYTES || length == 0
            ? length
            : length * valueBytes(vector.child(0), vector.start(row)));
  }

  private static long pinnedBytes(Vector vector) {
    long bytes = vector.retainedBytes();
    if (vector.isDictionary()) {
      return bytes + pinnedBytes(vector.values());
    }
    for (int i = 0; i < vector.childCount(); i++) {
      bytes += pinnedBytes(vector.child(i)) - vector.child(i).retainedBytes();
    }
    return bytes;
  }

  private static boolean hasDictionary(Vector vector) {
    boolean found = vector.isDictionary();
    for (int i = 0; !found && i < vector.childCount(); i++) {
      found = hasDictionary(vector.child(i));
    }
    return found;
  }

  private static long sum(Batch batch, ToLongFunction<Vector> size) {
    long bytes = 0;
    for (Vector column : batch.columns()) {
      bytes += size.applyAsLong(column);
    }
    return bytes;
  }
}
