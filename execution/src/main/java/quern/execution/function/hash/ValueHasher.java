package quern.execution.function.hash;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import quern.execution.memory.Buffer;
import quern.execution.type.CalendarInterval;
import quern.execution.type.Layout;
import quern.execution.type.Primitive;
import quern.execution.vector.Vector;
import quern.execution.vector.Vectors;

/** Feeds a value to a hash function in the pieces that Spark does, each hash seeding the next. */
abstract class ValueHasher {
  private @Nullable Buffer scratch;

  abstract long hashInt(int value, long seed);

  abstract long hashLong(long value, long seed);

  abstract long hashBytes(Buffer data, long start, int length, long seed);

  /** A NULL leaves the seed as it is. */
  final long hash(Vector vector, int row, long seed) {
    if (vector.isNull(row)) {
      return seed;
    }
    return switch (vector.layout()) {
      case INT8, INT16, INT32 -> hashInt((int) vector.getLong(row), seed);
      case INT64 -> hashLong(vector.getLong(row), seed);
      // Adding zero turns -0.0 into 0.0.
      case FLOAT32 -> hashInt(Float.floatToIntBits((float) vector.getDouble(row) + 0f), seed);
      case FLOAT64 -> hashLong(Double.doubleToLongBits(vector.getDouble(row) + 0.0), seed);
      case INT128 -> hashWide(vector, row, seed);
      case BYTES ->
          hashBytes(vector.data(), vector.start(row), vector.end(row) - vector.start(row), seed);
      case LIST, STRUCT -> hashNested(vector, row, seed);
    };
  }

  private long hashNested(Vector vector, int row, long seed) {
    boolean list = vector.layout() == Layout.LIST;
    long hash = seed;
    for (int i = 0; i < (list ? vector.end(row) - vector.start(row) : vector.childCount()); i++) {
      hash =
          list
              ? hash(vector.child(0), vector.start(row) + i, hash)
              : hash(vector.child(i), vector.position(row), hash);
    }
    return hash;
  }

  private long hashWide(Vector vector, int row, long seed) {
    if (vector.type() == Primitive.INTERVAL) {
      CalendarInterval interval =
          CalendarInterval.fromWords(vector.getLow(row), vector.getHigh(row));
      return hashInt(
          interval.months(), hashInt(interval.days(), hashLong(interval.micros(), seed)));
    }
    byte[] unscaled = Vectors.getDecimal(vector, row).unscaledValue().toByteArray();
    if (scratch == null) {
      scratch = Buffer.viewOf(ByteBuffer.allocateDirect(2 * Long.BYTES + Buffer.PADDING));
    }
    scratch.setBytes(0, unscaled, 0, unscaled.length);
    return hashBytes(scratch, 0, unscaled.length, seed);
  }
}
