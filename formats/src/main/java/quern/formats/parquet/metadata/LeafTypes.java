package quern.formats.parquet.metadata;

import static quern.formats.parquet.metadata.DamageException.check;

import java.util.Objects;
import quern.execution.type.DataType;
import quern.execution.type.DecimalType;
import quern.execution.type.Primitive;
import quern.formats.parquet.metadata.SchemaElement.Annotation;

/** Chooses the SQL type of a primitive column, as Spark does wherever Spark reads it. */
final class LeafTypes {
  private final SchemaElement element;
  private final PhysicalType physical;
  private final int leaf;
  private final Depth depth;
  private final int width;

  private LeafTypes(SchemaElement element, int leaf, Depth depth) {
    this.depth = depth;
    this.element = element;
    this.physical = Objects.requireNonNull(element.physical);
    this.leaf = leaf;
    boolean fixed = physical == PhysicalType.FIXED_LEN_BYTE_ARRAY;
    check(!fixed || element.length > 0, "a column of fixed length has no length");
    this.width = fixed ? element.length : physical.width();
  }

  static Column column(SchemaElement element, int leaf, Depth depth) {
    return new LeafTypes(element, leaf, depth).choose();
  }

  private Column choose() {
    if (element.annotation == Annotation.VOID) {
      return as(Primitive.VOID, Conversion.VOID);
    }
    return switch (physical) {
      case BOOLEAN -> as(Primitive.BOOLEAN, Conversion.NONE);
      case FLOAT -> as(Primitive.FLOAT, Conversion.NONE);
      case DOUBLE -> as(Primitive.DOUBLE, Conversion.NONE);
      case INT96 -> as(Primitive.TIMESTAMP, Conversion.INT96);
      case INT32 -> int32();
      case INT64 -> int64();
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> bytes();
    };
  }

  private Column int32() {
    return switch (element.annotation) {
      case DECIMAL -> decimal(Conversion.SIGNED);
      case DATE -> as(Primitive.DATE, Conversion.NONE);
      case TIME -> as(Primitive.STRING, Conversion.TIME_MILLIS);
      case INTEGER -> smallInteger();
      default -> as(Primitive.INT, Conversion.NONE);
    };
  }

  /** An unsigned integer takes the next wider type. */
  private Column smallInteger() {
    Conversion conversion = element.signed ? Conversion.SIGNED : Conversion.UNSIGNED;
    return switch (element.signed ? element.bits : 2 * element.bits) {
      case 8 -> as(Primitive.TINYINT, conversion);
      case 16 -> as(Primitive.SMALLINT, conversion);
      case 32 -> as(Primitive.INT, Conversion.NONE);
      default -> as(Primitive.BIGINT, conversion);
    };
  }

  private Column int64() {
    return switch (element.annotation) {
      case DECIMAL ->
          decimal(
              element.precision <= DecimalType.MAX_LONG_PRECISION
                  ? Conversion.NONE
                  : Conversion.SIGNED);
      case TIMESTAMP -> timestamp();
      case TIME ->
          as(
              Primitive.STRING,
              element.unit == SchemaElement.NANOS ? Conversion.TIME_NANOS : Conversion.TIME_MICROS);
      case INTEGER ->
          element.signed
              ? as(Primitive.BIGINT, Conversion.NONE)
              : as(new DecimalType(20, 0), Conversion.UNSIGNED);
      default -> as(Primitive.BIGINT, Conversion.NONE);
    };
  }

  private Column timestamp() {
    DataType type = element.instant ? Primitive.TIMESTAMP : Primitive.TIMESTAMP_NTZ;
    return switch (element.unit) {
      case SchemaElement.MILLIS -> as(type, Conversion.MILLIS);
      case SchemaElement.MICROS -> as(type, Conversion.NONE);
      case SchemaElement.NANOS -> as(type, Conversion.NANOS);
      default -> throw new DamageException("a timestamp column has an unknown unit");
    };
  }

  private Column bytes() {
    return switch (element.annotation) {
      case STRING -> as(Primitive.STRING, Conversion.NONE);
      case DECIMAL -> decimal(Conversion.BIG_ENDIAN);
      case FLOAT16 -> ofWidth(2, Primitive.FLOAT, Conversion.FLOAT16);
      case INTERVAL -> ofWidth(12, Primitive.INTERVAL, Conversion.INTERVAL);
      case UUID -> ofWidth(16, Primitive.STRING, Conversion.UUID);
      default -> as(Primitive.BINARY, Conversion.NONE);
    };
  }

  private Column ofWidth(int bytes, DataType type, Conversion conversion) {
    check(width == bytes, "a column's length does not fit its type");
    return as(type, conversion);
  }

  private Column decimal(Conversion conversion) {
    check(
        element.precision > 0 && element.scale >= 0 && element.scale <= element.precision,
        "a decimal column has an impossible precision or scale");
    if (element.precision > DecimalType.MAX_PRECISION) {
      return Column.refused(
          element.name, leaf, depth, "DECIMAL(" + element.precision + "," + element.scale + ")");
    }
    return as(new DecimalType(element.precision, element.scale), conversion);
  }

  private Column as(DataType type, Conversion conversion) {
    return new Column(element.name, type, leaf, depth, physical, width, conversion, null, null);
  }
}
