package quern.formats.parquet.metadata;

import static quern.formats.parquet.metadata.DamageException.check;
import static quern.formats.parquet.metadata.ThriftReader.END;

import org.jspecify.annotations.Nullable;

/** One node of a file's schema, with its old and new kinds of annotation folded into one. */
final class SchemaElement {
  static final int OPTIONAL = 1;
  static final int REPEATED = 2;
  static final int MILLIS = 1;
  static final int MICROS = 2;
  static final int NANOS = 3;

  /** The annotations that change a type. */
  enum Annotation {
    NONE,
    STRING,
    MAP,
    LIST,
    DECIMAL,
    DATE,
    TIME,
    TIMESTAMP,
    INTEGER,
    INTERVAL,
    UUID,
    FLOAT16
  }

  String name = "";
  @Nullable PhysicalType physical;
  int length;
  int repetition;
  int childCount;
  Annotation annotation = Annotation.NONE;
  int scale;
  int precision;
  int unit;
  boolean instant = true;
  int bits;
  boolean signed;

  static SchemaElement read(ThriftReader in) {
    SchemaElement element = new SchemaElement();
    for (int id = in.nextField(0); id != END; id = in.nextField(id)) {
      switch (id) {
        case 1 -> element.physical = physicalType(in.readInt());
        case 2 -> element.length = in.readInt();
        case 3 -> element.repetition = in.readInt();
        case 4 -> element.name = in.readString();
        case 5 -> element.childCount = in.readInt();
        case 6 -> element.applyConvertedType(in.readInt());
        case 7 -> element.scale = in.readInt();
        case 8 -> element.precision = in.readInt();
        case 10 -> element.readLogicalType(in);
        default -> in.skip();
      }
    }
    return element;
  }

  private static PhysicalType physicalType(int number) {
    PhysicalType[] types = PhysicalType.values();
    check(number >= 0 && number < types.length, "a column has an unknown physical type");
    return types[number];
  }

  private void applyConvertedType(int number) {
    annotation =
        switch (number) {
          case 0, 4, 19 -> Annotation.STRING;
          case 1, 2 -> Annotation.MAP;
          case 3 -> Annotation.LIST;
          case 5 -> Annotation.DECIMAL;
          case 6 -> Annotation.DATE;
          case 7, 8 -> Annotation.TIME;
          case 9, 10 -> Annotation.TIMESTAMP;
          case 11, 12, 13, 14, 15, 16, 17, 18 -> Annotation.INTEGER;
          case 21 -> Annotation.INTERVAL;
          default -> Annotation.NONE;
        };
    unit = number == 9 ? MILLIS : MICROS;
    // The integers come in fours, by width: unsigned from 11 and signed from 15.
    bits = Byte.SIZE << ((number - 11) & 3);
    signed = number >= 15;
  }

  private void readLogicalType(ThriftReader in) {
    for (int id = in.nextField(0); id != END; id = in.nextField(id)) {
      Annotation logical =
          switch (id) {
            case 1, 4, 12 -> Annotation.STRING;
            case 2 -> Annotation.MAP;
            case 3 -> Annotation.LIST;
            case 5 -> Annotation.DECIMAL;
            case 6 -> Annotation.DATE;
            case 7 -> Annotation.TIME;
            case 8 -> Annotation.TIMESTAMP;
            case 10 -> Annotation.INTEGER;
            case 14 -> Annotation.UUID;
            case 15 -> Annotation.FLOAT16;
            default -> Annotation.NONE;
          };
      for (int field = in.nextField(0); field != END; field = in.nextField(field)) {
        readParameter(in, logical, field);
      }
      if (logical != Annotation.NONE) {
        annotation = logical;
      }
    }
  }

  private void readParameter(ThriftReader in, Annotation logical, int field) {
    if (logical == Annotation.DECIMAL && field == 1) {
      scale = in.readInt();
    } else if (logical == Annotation.DECIMAL && field == 2) {
      precision = in.readInt();
    } else if (logical == Annotation.TIMESTAMP && field == 1) {
      instant = in.readBoolean();
    } else if (logical == Annotation.TIMESTAMP && field == 2) {
      unit = in.readUnionTag();
    } else if (logical == Annotation.INTEGER && field == 1) {
      bits = in.readInt();
    } else if (logical == Annotation.INTEGER && field == 2) {
      signed = in.readBoolean();
    } else {
      in.skip();
    }
  }
}
