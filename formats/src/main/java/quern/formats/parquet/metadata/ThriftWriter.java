package quern.formats.parquet.metadata;

import static quern.formats.parquet.metadata.ThriftReader.BINARY;
import static quern.formats.parquet.metadata.ThriftReader.BYTE;
import static quern.formats.parquet.metadata.ThriftReader.FALSE;
import static quern.formats.parquet.metadata.ThriftReader.I32;
import static quern.formats.parquet.metadata.ThriftReader.I64;
import static quern.formats.parquet.metadata.ThriftReader.LIST;
import static quern.formats.parquet.metadata.ThriftReader.STRUCT;
import static quern.formats.parquet.metadata.ThriftReader.TRUE;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Consumer;

/** Writes Thrift's compact protocol. A struct's fields come in the order of their ids. */
final class ThriftWriter {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private int previous;

  int size() {
    return out.size();
  }

  byte[] toBytes() {
    return out.toByteArray();
  }

  /** A struct that is no field of another. */
  void struct(Runnable fields) {
    int outer = previous;
    previous = 0;
    fields.run();
    out.write(0);
    previous = outer;
  }

  void struct(int id, Runnable fields) {
    field(id, STRUCT);
    struct(fields);
  }

  /** The member of a union that has no content. */
  void tag(int id) {
    struct(id, () -> {});
  }

  void bool(int id, boolean value) {
    field(id, value ? TRUE : FALSE);
  }

  void i8(int id, int value) {
    field(id, BYTE);
    out.write(value);
  }

  void i32(int id, int value) {
    field(id, I32);
    zigzag(value);
  }

  void i64(int id, long value) {
    field(id, I64);
    zigzag(value);
  }

  void binary(int id, byte[] value) {
    field(id, BINARY);
    sized(value);
  }

  void string(int id, String value) {
    binary(id, value.getBytes(StandardCharsets.UTF_8));
  }

  <T> void structs(int id, List<T> items, Consumer<T> fields) {
    list(id, STRUCT, items, item -> struct(() -> fields.accept(item)));
  }

  void bools(int id, List<Boolean> values) {
    list(id, TRUE, values, value -> out.write(value ? TRUE : FALSE));
  }

  void i32s(int id, List<Integer> values) {
    list(id, I32, values, value -> zigzag(value));
  }

  void i64s(int id, List<Long> values) {
    list(id, I64, values, this::zigzag);
  }

  void binaries(int id, List<byte[]> values) {
    list(id, BINARY, values, this::sized);
  }

  private <T> void list(int id, int type, List<T> items, Consumer<T> element) {
    field(id, LIST);
    out.write((Math.min(items.size(), 15) << 4) | type);
    if (items.size() >= 15) {
      varint(items.size());
    }
    items.forEach(element);
  }

  private void field(int id, int type) {
    assert id > previous && id - previous <= 15;
    out.write(((id - previous) << 4) | type);
    previous = id;
  }

  private void sized(byte[] value) {
    varint(value.length);
    out.writeBytes(value);
  }

  private void zigzag(long value) {
    varint((value << 1) ^ (value >> 63));
  }

  private void varint(long value) {
    long rest = value;
    for (; rest >>> 7 != 0; rest >>>= 7) {
      out.write((int) rest | 128);
    }
    out.write((int) rest);
  }
}
