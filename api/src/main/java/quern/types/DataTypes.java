package quern.types;

import java.util.List;
import quern.execution.type.IntervalType;
import quern.execution.type.Primitive;

/** The simple types, and the factories of the others. Flags about NULL have no effect. */
@SuppressWarnings("ConstantName") // Spark's names
public final class DataTypes {
  public static final DataType NullType = DataType.of(Primitive.VOID);
  public static final DataType BooleanType = DataType.of(Primitive.BOOLEAN);
  public static final DataType ByteType = DataType.of(Primitive.TINYINT);
  public static final DataType ShortType = DataType.of(Primitive.SMALLINT);
  public static final DataType IntegerType = DataType.of(Primitive.INT);
  public static final DataType LongType = DataType.of(Primitive.BIGINT);
  public static final DataType FloatType = DataType.of(Primitive.FLOAT);
  public static final DataType DoubleType = DataType.of(Primitive.DOUBLE);
  public static final DataType StringType = DataType.of(Primitive.STRING);
  public static final DataType BinaryType = DataType.of(Primitive.BINARY);
  public static final DataType DateType = DataType.of(Primitive.DATE);
  public static final DataType TimestampType = DataType.of(Primitive.TIMESTAMP);
  public static final DataType TimestampNTZType = DataType.of(Primitive.TIMESTAMP_NTZ);
  public static final DataType CalendarIntervalType = DataType.of(Primitive.INTERVAL);

  private DataTypes() {}

  /** DECIMAL(10,0). */
  public static DecimalType createDecimalType() {
    return new DecimalType(10, 0);
  }

  public static DecimalType createDecimalType(int precision, int scale) {
    return new DecimalType(precision, scale);
  }

  /** The type of a {@code Duration}. */
  public static DataType createDayTimeIntervalType() {
    return DataType.of(IntervalType.DAY_TO_SECOND);
  }

  /** The type of a {@code Period} of years and months. */
  public static DataType createYearMonthIntervalType() {
    return DataType.of(IntervalType.YEAR_TO_MONTH);
  }

  public static ArrayType createArrayType(DataType element) {
    return new ArrayType(element, true);
  }

  public static ArrayType createArrayType(DataType element, boolean containsNull) {
    return new ArrayType(element, containsNull);
  }

  public static MapType createMapType(DataType key, DataType value) {
    return new MapType(key, value, true);
  }

  public static MapType createMapType(DataType key, DataType value, boolean valueContainsNull) {
    return new MapType(key, value, valueContainsNull);
  }

  public static StructField createStructField(String name, DataType type, boolean nullable) {
    return new StructField(name, type);
  }

  public static StructField createStructField(
      String name, DataType type, boolean nullable, Metadata metadata) {
    return new StructField(name, type);
  }

  public static StructType createStructType(StructField[] fields) {
    return new StructType(fields);
  }

  public static StructType createStructType(List<StructField> fields) {
    return new StructType(fields.toArray(StructField[]::new));
  }
}
