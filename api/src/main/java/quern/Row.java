package quern;

import java.math.BigDecimal;
import java.sql.Date;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.error.Suggestions;
import quern.execution.type.Binary;
import quern.execution.type.DataType;
import quern.execution.type.Field;
import quern.execution.type.Primitive;
import quern.execution.type.StructType;
import quern.planner.catalog.Names;
import quern.planner.session.JavaValues;

/**
 * One immutable row, or the value of a struct. Columns count from 0. A getter of a number also
 * reads narrower types, and a getter of a primitive fails on NULL.
 */
public final class Row {
  private final StructType schema;
  private final List<?> values;

  /** {@code values} are the engine's objects, which {@link DataType} lists. */
  Row(StructType schema, List<?> values) {
    this.schema = schema;
    this.values = values;
  }

  public StructType schema() {
    return schema;
  }

  public int size() {
    return values.size();
  }

  /** The position of the first column with this name, in any case. */
  public int fieldIndex(String name) {
    for (int i = 0; i < size(); i++) {
      if (Names.same(schema.field(i).name(), name)) {
        return i;
      }
    }
    throw new QuernException(
            ErrorCode.FIELD_NOT_FOUND, "The row has no column " + Names.quoted(name))
        .withHint(Suggestions.didYouMean(name, schema.names()));
  }

  public boolean isNullAt(int i) {
    return raw(i) == null;
  }

  /** The value as Spark gives it, but that an array is a {@code List} and a map a {@code Map}. */
  public @Nullable Object get(int i) {
    return JavaValues.toJava(raw(i), schema.field(i).type(), Row::new);
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Spark's signature
  public <T> @Nullable T getAs(int i) {
    return (T) get(i);
  }

  @SuppressWarnings("TypeParameterUnusedInFormals") // Spark's signature
  public <T> @Nullable T getAs(String name) {
    return getAs(fieldIndex(name));
  }

  public boolean getBoolean(int i) {
    return (Boolean) present(i, "getBoolean", Primitive.BOOLEAN);
  }

  public byte getByte(int i) {
    return ((Long) present(i, "getByte", Primitive.TINYINT)).byteValue();
  }

  public short getShort(int i) {
    return ((Long) present(i, "getShort", Primitive.TINYINT, Primitive.SMALLINT)).shortValue();
  }

  public int getInt(int i) {
    return ((Long) present(i, "getInt", Primitive.TINYINT, Primitive.SMALLINT, Primitive.INT))
        .intValue();
  }

  public long getLong(int i) {
    return (Long)
        present(
            i, "getLong", Primitive.TINYINT, Primitive.SMALLINT, Primitive.INT, Primitive.BIGINT);
  }

  public float getFloat(int i) {
    return ((Double) present(i, "getFloat", Primitive.FLOAT)).floatValue();
  }

  public double getDouble(int i) {
    return (Double) present(i, "getDouble", Primitive.FLOAT, Primitive.DOUBLE);
  }

  public @Nullable String getString(int i) {
    return get(i, "getString", String.class);
  }

  public @Nullable BigDecimal getDecimal(int i) {
    return get(i, "getDecimal", BigDecimal.class);
  }

  public @Nullable Date getDate(int i) {
    return get(i, "getDate", Date.class);
  }

  public @Nullable LocalDate getLocalDate(int i) {
    return isNullAt(i)
        ? null
        : LocalDate.ofEpochDay((Long) present(i, "getLocalDate", Primitive.DATE));
  }

  public @Nullable Timestamp getTimestamp(int i) {
    return get(i, "getTimestamp", Timestamp.class);
  }

  public @Nullable Instant getInstant(int i) {
    return isNullAt(i)
        ? null
        : JavaValues.toInstant((Long) present(i, "getInstant", Primitive.TIMESTAMP));
  }

  @SuppressWarnings("unchecked") // Spark's signature
  public <T> @Nullable List<T> getList(int i) {
    return (List<T>) get(i, "getList", List.class);
  }

  @SuppressWarnings("unchecked") // Spark's signature
  public <K, V> @Nullable Map<K, V> getJavaMap(int i) {
    return (Map<K, V>) get(i, "getJavaMap", Map.class);
  }

  public @Nullable Row getStruct(int i) {
    return get(i, "getStruct", Row.class);
  }

  /** Rows are equal if their types and values are; names do not count. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Row row
        && values.equals(row.values)
        && schema.childTypes().equals(row.schema.childTypes());
  }

  @Override
  public int hashCode() {
    return values.hashCode();
  }

  @Override
  public String toString() {
    return IntStream.range(0, size())
        .mapToObj(i -> String.valueOf(values.get(i) instanceof Binary bytes ? bytes : get(i)))
        .collect(Collectors.joining(",", "[", "]"));
  }

  private @Nullable Object raw(int i) {
    if (i < 0 || i >= size()) {
      throw new QuernException(
              ErrorCode.INVALID_ARGUMENT, "A row of " + size() + " columns has no column " + i)
          .withHint("Columns count from 0.");
    }
    return values.get(i);
  }

  private <T> @Nullable T get(int i, String getter, Class<T> type) {
    Object value = get(i);
    if (value != null && !type.isInstance(value)) {
      throw mismatch(i, getter);
    }
    return type.cast(value);
  }

  private Object present(int i, String getter, DataType... types) {
    Object value = raw(i);
    if (value == null) {
      throw new QuernException(
              ErrorCode.INVALID_ARGUMENT,
              "The column " + Names.quoted(schema.field(i).name()) + " is NULL")
          .withHint("Ask isNullAt first.");
    }
    if (!Arrays.asList(types).contains(schema.field(i).type())) {
      throw mismatch(i, getter);
    }
    return value;
  }

  private QuernException mismatch(int i, String getter) {
    Field field = schema.field(i);
    return new QuernException(
        ErrorCode.DATATYPE_MISMATCH,
        getter + " cannot read the " + field.type() + " column " + Names.quoted(field.name()));
  }
}
