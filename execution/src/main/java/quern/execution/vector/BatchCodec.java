package quern.execution.vector;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import quern.execution.memory.Allocator;
import quern.execution.memory.Buffer;
import quern.execution.type.ArrayType;
import quern.execution.type.DataType;
import quern.execution.type.DecimalType;
import quern.execution.type.Field;
import quern.execution.type.IntervalType;
import quern.execution.type.Layout;
import quern.execution.type.MapType;
import quern.execution.type.Primitive;
import quern.execution.type.StructType;

/**
 * Writes a batch as its types and buffers, for another process of the same release to read. Arrow's
 * own IPC classes would need JVM flags.
 */
public final class BatchCodec {
  private static final int CHUNK = 1 << 16;

  private enum Tag {
    PRIMITIVE,
    DECIMAL,
    INTERVAL,
    ARRAY,
    MAP,
    STRUCT
  }

  private BatchCodec() {}

  public static void write(Batch batch, DataOutput out) throws IOException {
    out.writeInt(batch.rows());
    out.writeInt(batch.width());
    for (Vector column : batch.columns()) {
      writeType(column.type(), out);
      writeVector(column, out);
    }
  }

  public static Batch read(DataInput in, Allocator allocator) throws IOException {
    int rows = in.readInt();
    Vector[] columns = new Vector[in.readInt()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = readVector(readType(in), in, allocator);
    }
    return new Batch(rows, columns);
  }

  private static void writeVector(Vector vector, DataOutput out) throws IOException {
    int length = vector.length();
    out.writeInt(length);
    Buffer validity = vector.validity();
    out.writeBoolean(validity != null);
    if (validity != null) {
      writeBuffer(validity, Bitmaps.bytes(length), out);
    }
    out.writeBoolean(vector.isDictionary());
    if (vector.isDictionary()) {
      writeBuffer(vector.indices(), 4L * length, out);
      writeVector(vector.values(), out);
      return;
    }
    if (vector.layout().isFixedWidth()) {
      writeBuffer(vector.data(), (long) length * vector.layout().width(), out);
    } else if (vector.layout() != Layout.STRUCT) {
      writeBuffer(vector.offsets(), 4 * (length + 1L), out);
    }
    if (vector.layout() == Layout.BYTES) {
      writeBuffer(vector.data(), vector.offsets().getInt(length), out);
    }
    for (int i = 0; i < vector.childCount(); i++) {
      writeVector(vector.child(i), out);
    }
  }

  private static Vector readVector(DataType type, DataInput in, Allocator allocator)
      throws IOException {
    int length = in.readInt();
    Buffer validity = in.readBoolean() ? readBuffer(in, allocator) : null;
    if (in.readBoolean()) {
      return Vector.dictionary(
          length, validity, readBuffer(in, allocator), readVector(type, in, allocator));
    }
    return switch (type.layout()) {
      case BYTES ->
          Vector.bytes(
              type, length, validity, readBuffer(in, allocator), readBuffer(in, allocator));
      case LIST ->
          Vector.list(
              type,
              length,
              validity,
              readBuffer(in, allocator),
              readVector(type.childTypes().get(0), in, allocator));
      case STRUCT -> {
        List<Vector> fields = new ArrayList<>();
        for (DataType field : type.childTypes()) {
          fields.add(readVector(field, in, allocator));
        }
        yield Vector.struct(type, length, validity, fields.toArray(Vector[]::new));
      }
      default -> Vector.fixed(type, length, validity, readBuffer(in, allocator));
    };
  }

  private static void writeBuffer(Buffer buffer, long size, DataOutput out) throws IOException {
    out.writeLong(size);
    byte[] chunk = new byte[(int) Math.min(CHUNK, size)];
    for (long done = 0; done < size; done += CHUNK) {
      int count = (int) Math.min(CHUNK, size - done);
      buffer.getBytes(done, chunk, 0, count);
      out.write(chunk, 0, count);
    }
  }

  private static Buffer readBuffer(DataInput in, Allocator allocator) throws IOException {
    long size = in.readLong();
    Buffer buffer = allocator.allocate(size);
    byte[] chunk = new byte[(int) Math.min(CHUNK, size)];
    for (long done = 0; done < size; done += CHUNK) {
      int count = (int) Math.min(CHUNK, size - done);
      in.readFully(chunk, 0, count);
      buffer.setBytes(done, chunk, 0, count);
    }
    return buffer;
  }

  private static void writeType(DataType type, DataOutput out) throws IOException {
    if (type instanceof Primitive primitive) {
      writeBytes(out, Tag.PRIMITIVE, primitive.ordinal());
    } else if (type instanceof DecimalType decimal) {
      writeBytes(out, Tag.DECIMAL, decimal.precision(), decimal.scale());
    } else if (type instanceof IntervalType interval) {
      writeBytes(out, Tag.INTERVAL, interval.start().ordinal(), interval.end().ordinal());
    } else if (type instanceof ArrayType array) {
      writeBytes(out, Tag.ARRAY);
      writeType(array.element(), out);
    } else if (type instanceof MapType map) {
      writeBytes(out, Tag.MAP);
      writeType(map.key(), out);
      writeType(map.value(), out);
    } else if (type instanceof StructType struct) {
      writeBytes(out, Tag.STRUCT);
      out.writeInt(struct.size());
      for (Field field : struct.fields()) {
        out.writeUTF(field.name());
        writeType(field.type(), out);
      }
    }
  }

  private static void writeBytes(DataOutput out, Tag tag, int... parameters) throws IOException {
    out.writeByte(tag.ordinal());
    for (int parameter : parameters) {
      out.writeByte(parameter);
    }
  }

  private static DataType readType(DataInput in) throws IOException {
    return switch (Tag.values()[in.readByte()]) {
      case PRIMITIVE -> Primitive.values()[in.readByte()];
      case DECIMAL -> new DecimalType(in.readByte(), in.readByte());
      case INTERVAL ->
          new IntervalType(
              IntervalType.Unit.values()[in.readByte()], IntervalType.Unit.values()[in.readByte()]);
      case ARRAY -> new ArrayType(readType(in));
      case MAP -> new MapType(readType(in), readType(in));
      case STRUCT -> {
        List<Field> fields = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
          fields.add(new Field(in.readUTF(), readType(in)));
        }
        yield new StructType(fields);
      }
    };
  }
}
